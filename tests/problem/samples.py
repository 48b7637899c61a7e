"""Small spreadsheets of our own."""

from rlga_ray.problem.draft import assemble
from rlga_ray.problem.tsplib import draft_tsplib

# The instance TINY.
STOPS = """\
id,x,y,demand
depot,0,0,0
Café Noël,3,0,4
007,3,4,5
=1+1,0,4,6
"Smith, J",0,2,3
"""

PLACES = """\
id,latitude,longitude,demand
Köln,50.9375,6.9603,0
Bonn,50.7374,7.0982,0.1
Düren,50.8036,6.4931,0.2
"""

MATRIX = """\
,Köln,Bonn,Düren
Köln,0,30.5,41
Bonn,29,0,62.25
Düren,40,60,0
"""

SOLUTION = "Route #1: 1 2\nRoute #2: 3 4\nCost 20\n"


def parse_tsplib(text, name, source):
    """The instance as the file alone defines it."""
    return assemble(draft_tsplib(text, name, source))
