"""Everything that touches Ray.

Ray reads its settings when it is first imported, so modules that import it at their top are
themselves imported only inside `connection.connect`.
"""
