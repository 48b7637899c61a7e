import pytest

from rlga_ray.errors import InputError
from rlga_ray.problem.checker import check
from rlga_ray.problem.library import read_instance
from rlga_ray.problem.rules import Rules
from tests.problem.samples import MATRIX, PLACES, STOPS, parse_tsplib
from tests.support.files import TINY, write


@pytest.fixture
def read(tmp_path):
    def read(text, matrix=None, capacity=10):
        matrix = matrix and write(tmp_path, "d.csv", matrix)
        return read_instance(
            write(tmp_path, "s.csv", text), Rules(capacity=capacity, matrix=matrix)
        )

    return read


def german(text):
    return text.replace(",", ";").replace(".", ",")


def test_a_table_is_the_same_instance_as_its_tsplib_file(read):
    instance = read(STOPS)
    assert instance.digest == parse_tsplib(TINY, "", "").digest
    assert instance.ids == ("depot", "Café Noël", "007", "=1+1", "Smith, J")


def test_latitude_and_longitude_give_kilometres_and_decimal_loads_fit(read):
    instance = read(PLACES, capacity=0.3)
    assert (instance.metric, instance.distances) == ("GREAT_CIRCLE", "exact")
    assert check(instance, [[1]]).cost == pytest.approx(2 * 24.27, abs=0.02)
    assert check(instance, [[1, 2]]).faults == []


@pytest.mark.parametrize(
    "resave",
    [
        german,
        lambda text: "sep=;\n" + german(text),
        lambda text: german(text).replace(";", "\t"),
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "Deliveries, week 7,,\n,,,\n" + text.replace("\n", ",,\n\n,,,\n"),
        lambda text: text.replace("latitude,longitude,demand", " LAT , Lng ,Demand (t)"),
        lambda text: text.replace("id,", "Customer ID,").replace("demand", "Qty,Notes"),
        lambda text: "\n".join(f'"{line}"'.replace(";", '","') for line in german(text).split()),
        lambda text: "\n".join(",".join(line.split(",")[::-1]) for line in text.split()),
        lambda text: "\n".join(text.split()[row] for row in (0, 2, 1, 3)),
        lambda text: text + "Total,,,0.3\n",
        lambda text: text.replace("6.9603,0", "6.9603"),
    ],
)
def test_a_resaved_table_is_the_same_instance(read, resave):
    instance, clean = read(resave(PLACES)), read(PLACES)
    assert (instance.digest, instance.ids) == (clean.digest, clean.ids)


@pytest.mark.parametrize(
    ("rows", "x"),
    [
        ("id,x,y,demand\nd,0,0,0\na,1.234,2,1", 1.234),
        ("id;x;y;demand\nd;0;0;0\na;1.234;2.5;1", 1.234),
        ("id;x;y;demand\nd;0;0;0\na;1.234;2,5;1", 1234),
        ("id;x;y;demand\nd;0;0;0\na;1,234;2,5;1", 1.234),
        ('id,x,y,demand\nd,0,0,0\na,"1,234",2.5,1', 1234),
        ("id;x;y;demand\nd;0;0;0\na;−1 234,5;2;1", -1234.5),
        ("id;lat;lon;demand\nd;0;0;0\na;1,234;2;1", 1.234),
    ],
)
def test_the_other_numbers_settle_the_decimal_mark(read, rows, x):
    assert read(rows).points[1, 0] == x


@pytest.mark.parametrize(
    "rows",
    [
        "id,x,y,demand\na,1,1,0\nDépôt,7,7,0\nb,2,2,1",
        "id,x,y,demand,type\na,1,1,0,stop\nhq,7,7,0,Depot\nb,2,2,1,stop",
        "id,x,y,demand,depot\na,1,1,0,no\nhq,7,7,0,yes\nb,2,2,1,",
        "x,y,demand\n7,7,0\n1,1,0\n2,2,1",
    ],
)
def test_the_depot_among_several_stops_without_demand(read, rows):
    assert read(rows).points.tolist() == [[7, 7], [1, 1], [2, 2]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("007,3", '007,"3,000"', "line 4: x '3,000' may mean 3 or 3000"),
        ("007,3", "007,3,5", "line 4: 5 cells under 4 headings"),
        ("007,3", "007,n/a", "line 4: x 'n/a' is not a number"),
        ("3,4,5", "3,4,", "line 4: demand is empty"),
        ("3,4,5", "3,4,11", "line 4: stop '007' has demand 11, above the capacity 10"),
        ("007", "=1+1", "line 5: .*repeats an id .*line 4"),
        ("007", "", "line 4: .*has no id"),
        ("depot,0,0,0", "a,0,0,1", "which stop is the depot"),
        ("007,3,4,5", "Depot 2,3,4,0", "line 4: several depots"),
        ("demand", "demnd", "line 1: no column is headed 'demand'.*did you mean 'demnd'"),
        ("demand", "weight,volume", "both 'weight' and 'volume' could be the demand"),
        ("demand", "demand,lat,lon", "both x, y and latitude, longitude"),
        ("demand", "demand,Ready time", r"'Ready time' \(time windows\) is not supported"),
        ("id,x,y,demand\n", "", "no header row"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_cause(read, old, new, message):
    with pytest.raises(InputError, match=f"s.csv.*{message}"):
        read(STOPS.replace(old, new))


def test_what_else_a_table_needs(read, tmp_path):
    with pytest.raises(InputError, match="capacity is missing; give it with --capacity"):
        read(STOPS, capacity=None)
    with pytest.raises(InputError, match=r"line 3: stop 'Bonn' has latitude 150.7374"):
        read(PLACES.replace("50.7", "150.7"))
    (tmp_path / "old.csv").write_bytes(STOPS.encode("cp1252"))
    with pytest.raises(InputError, match="line 3: not UTF-8"):
        read_instance(tmp_path / "old.csv")


@pytest.mark.parametrize(
    "matrix",
    [
        MATRIX,
        german(MATRIX),
        "Road kilometres,,,\n\nfrom/to" + MATRIX.replace(",0\n", ",\n").replace(",0,", ",-,"),
        MATRIX + "Total,69,90.5,103.25\n",
        MATRIX.upper(),
        MATRIX.removeprefix(","),
        MATRIX.replace("ö", "o\u0308"),
        "0,30.5,41\n29,0,62.25\n40,60,0",
        "Bonn,Köln,Düren\n0,29,62.25\n30.5,0,41\n60,40,0",
        "Bonn,0,29,62.25\nKöln,30.5,0,41\nDüren,60,40,0",
        ",Düren,Ulm,Köln,Bonn\nUlm,1,0,1,1\nBonn,62.25,1,29,0\nKöln,41,1,0,30.5\nDüren,0,1,40,60",
    ],
)
def test_matrix_forms(read, matrix):
    for stops in (PLACES, "id,demand\nKöln,0\nBonn,1\nDüren,2"):
        instance = read(stops, matrix)
        assert instance.points.tolist() == [[0, 30.5, 41], [29, 0, 62.25], [40, 60, 0]]
        assert (instance.metric, instance.distances) == ("EXPLICIT", "exact")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (",Bonn,", ",Bon,", "the header lacks the stop 'Bonn'"),
        ("Bonn,29", "Köln,29", "the first column has the id 'Köln' twice"),
        ("29,", ",", "line 3: a distance is empty"),
        ("29,", "-29,", "line 3: the distance -29 is outside"),
        ("62.25", "62,25", "line 3: 4 distances for 3 columns"),
        ("Düren,40,60,0\n", "", "lacks the stop"),
    ],
)
def test_a_damaged_matrix_is_refused_with_its_cause(read, old, new, message):
    with pytest.raises(InputError, match=f"d.csv.*{message}"):
        read(PLACES, MATRIX.replace(old, new))
