import joblib
from matplotlib.figure import Figure

from rlga_ray.experiment.folder import Folder
from rlga_ray.report.document import Chart
from rlga_ray.report.figures import rendering
from rlga_ray.report.outputs import Outputs


def test_several_processes_draw_what_one_does(tmp_path, monkeypatch):
    charts = [Chart(name, "", Figure.suptitle, (name,)) for name in ("first", "second", "third")]
    alone = rendering.add_charts(charts, Outputs(Folder(tmp_path), print))
    monkeypatch.setattr(joblib, "cpu_count", lambda: 2)
    monkeypatch.setattr(rendering, "_CHARTS_A_PROCESS", 1)
    assert rendering.add_charts(charts, Outputs(Folder(tmp_path), print)) == alone
    assert len(set(alone.values())) == 3
