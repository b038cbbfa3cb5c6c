"""The page's plots: a row of panels, in each of which kaname's curves lie over the reference."""

from dataclasses import dataclass

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from study import ROOT, Array

COLOURS = ("#0b5cad", "#d1491f", "#2c8a4b")


@dataclass(frozen=True)
class Panel:
    title: str
    x_label: str
    curves: dict[str, tuple[Array, Array]]  # The first is the reference.
    logarithmic: bool = False


def plot(name: str, *panels: Panel) -> None:
    figure = Figure(figsize=(10, 3), dpi=90, layout="constrained")
    for axes, panel in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        for index, (label, (x, y)) in enumerate(panel.curves.items()):
            colour, width = ("#b0b0b0", 3.0) if index == 0 else (COLOURS[index - 1], 1.0)
            axes.plot(x, y, color=colour, linewidth=width, label=label)
        axes.set(xlabel=panel.x_label, xscale="log" if panel.logarithmic else "linear")
        axes.set_title(panel.title, fontsize=10)
        axes.legend(fontsize=8, framealpha=0.7)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    image = Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba()).convert("RGB")
    image.quantize(32, Image.Quantize.FASTOCTREE).save(ROOT / f"docs/verification/{name}.png", optimize=True)
