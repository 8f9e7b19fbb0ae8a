"""A line chart whose series differ in line and marker as well as in colour."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolTip, QWidget

from nlg_trainer_ui.desktop import theme
from nlg_trainer_ui.desktop.widgets.parts import column, label, lay_out

Series = Mapping[str, Sequence[tuple[float, float]]]

_LINES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine, Qt.PenStyle.DashDotLine)
_MARKERS = {"o": "●", "s": "■", "t1": "▲", "d": "◆"}
_MAX_POINTS, _MAX_MARKERS = 120, 12


class Chart(QWidget):
    def __init__(
        self, title: str, x_label: str, y_label: str, why_empty: str, y_max: float | None = None
    ) -> None:
        super().__init__(accessibleName=f"Chart: {title}")
        self.series: Series = {}
        self.x_label, self._y_label, self._y_max = x_label, y_label, y_max
        self._legend = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.plot = pg.PlotWidget(enableMenu=False)
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.setMouseEnabled(False, False)
        self.plot.hideButtons()
        self.plot.setMinimumHeight(90)
        self.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.plot.scene().sigMouseMoved.connect(self._hover)
        self._curves: list[Any] = [self.plot.plot(antialias=True) for _ in _LINES]
        self._curves[0].setZValue(1)  # The main line stays in sight where others meet it.
        self.why_empty = label(why_empty, "muted", wrap=True)
        self.why_empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        parts = column(label(title, "heading"), self._legend, self.plot, self.why_empty, spacing=2)
        parts.setStretch(2, 1)
        parts.setStretch(3, 1)
        lay_out(self, parts, 0)
        self.show_series({})
        self._restyle()

    def show_series(self, series: Series, x_label: str = "") -> None:
        restyle = list(series) != list(self.series) or x_label not in ("", self.x_label)
        self.series, self.x_label = series, x_label or self.x_label
        is_empty = not any(series.values())
        self.why_empty.setVisible(is_empty)
        self._legend.setVisible(len(series) > 1 and not is_empty)
        self.plot.setVisible(not is_empty)
        lines = [*series.values(), *[()] * len(_LINES)]
        for curve, marker, points in zip(self._curves, _MARKERS, lines, strict=False):
            picked = (
                np.linspace(0, len(points) - 1, min(len(points), _MAX_POINTS)).round().astype(int)
            )
            shown = np.array([points[i] for i in picked]).reshape(-1, 2)
            marked = {*range(len(shown) - 1, -1, -max(1, len(shown) // _MAX_MARKERS))}
            sizes = [6 * (i in marked) for i in range(len(shown))]
            curve.setData(
                shown[:, 0], shown[:, 1], symbol=marker if sizes else None, symbolSize=sizes or 6
            )
        xs, ys = zip(
            (1, 10), *(point for points in series.values() for point in points), strict=True
        )
        self.plot.setRange(
            xRange=(0, max(xs)), yRange=(0, self._y_max or 1.1 * max(ys)), padding=0.05
        )
        latest = (f"{name} {points[-1][1]:.1f}" for name, points in series.items() if points)
        self.setAccessibleDescription(", ".join(latest))
        if restyle:
            self._restyle()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.PaletteChange and hasattr(self, "_curves"):
            self._restyle()

    def _restyle(self) -> None:
        colours = theme.colours()
        self.plot.setBackground(colours.card)
        for side, text in (("bottom", self.x_label), ("left", self._y_label)):
            axis = self.plot.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(colours.line)
            axis.setTextPen(colours.muted)
            axis.setLabel(text, color=colours.muted)
            axis.setStyle(maxTickLevel=1, maxTextLevel=0)
        for curve, colour, line in zip(self._curves, colours.series, _LINES, strict=True):
            curve.setPen(pg.mkPen(colour, width=1.6, style=line))
            curve.setSymbolBrush(colour)
            curve.setSymbolPen(None)
        keys = zip(self.series, colours.series, _MARKERS.values(), strict=False)
        self._legend.setText(
            " &nbsp; ".join(
                f'<span style="color:{c}">{m}</span>&nbsp;{escape(n)}' for n, c, m in keys
            )
        )

    def _hover(self, position: QPointF) -> None:
        x = self.plot.getViewBox().mapSceneToView(position).x()
        nearest = {
            name: min(points, key=lambda p: abs(p[0] - x))
            for name, points in self.series.items()
            if points
        }
        lines = (f"{escape(name)}: <b>{y:.1f}</b> at {at:.4g}" for name, (at, y) in nearest.items())
        QToolTip.showText(QCursor.pos(), "<br>".join(lines), self)
