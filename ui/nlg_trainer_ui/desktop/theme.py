"""Light and dark colours, and the one style sheet."""

from dataclasses import asdict, dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from nlg_trainer.preferences import Theme


@dataclass(frozen=True)
class Colours:
    page: str
    card: str
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    tint: str  # A pale accent, for backgrounds.
    warning: str
    warning_tint: str
    series: tuple[str, ...]


LIGHT = Colours(
    page="#f5f5f2",
    card="#ffffff",
    line="#dcdcd6",
    text="#1d2321",
    muted="#5d6763",
    accent="#0f766e",
    on_accent="#ffffff",
    tint="#d7efea",
    warning="#92400e",
    warning_tint="#fdf0d5",
    series=("#0f766e", "#b45309", "#4f46e5", "#6b7280"),
)
DARK = Colours(
    page="#171b1a",
    card="#212726",
    line="#38413f",
    text="#e9eeec",
    muted="#9daaa5",
    accent="#4fd1c0",
    on_accent="#07211e",
    tint="#1d4540",
    warning="#fbc863",
    warning_tint="#42341a",
    series=("#4fd1c0", "#fbb040", "#a5a8ff", "#9ca3af"),
)

_STYLE = """
QWidget {{ font-size: 10pt; }}
QToolTip {{ background: {card}; color: {text}; border: 1px solid {line}; padding: 4px; }}
[role=title] {{ font-size: 17pt; font-weight: 600; }}
[role=heading] {{ font-size: 11pt; font-weight: 600; }}
[role=muted] {{ color: {muted}; }}
[role=warning] {{ color: {warning}; }}
[role=sentence] {{ font-size: 16pt; }}
[role=compared] {{ font-size: 14pt; }}
[role=quote] {{ font-size: 12pt; }}
[role=card] {{ background: {card}; border: 1px solid {line}; border-radius: 10px; }}
[role=advice] {{ background: {tint}; border-radius: 8px; }}
[role=notice] {{ background: {warning_tint}; border-radius: 8px; }}
[role=chip], [role=said], [role=kind] {{
    border: 1px solid {line}; border-radius: 11px; padding: 3px 9px; background: {page}; }}
[role=said] {{ background: {tint}; border-color: {accent}; }}
[role=kind] {{ background: {text}; color: {card}; border-color: {text}; font-weight: 600; }}
QPushButton {{
    background: {card}; border: 1px solid {line}; border-radius: 7px; padding: 6px 12px; }}
QPushButton:hover {{ background: {tint}; }}
QPushButton:focus {{ border-color: {accent}; background: {tint}; outline: none; }}
QPushButton[role=primary] {{
    background: {accent}; color: {on_accent}; border-color: {accent}; font-weight: 600; }}
QPushButton[role=primary]:focus {{ border-color: {text}; }}
QPushButton:disabled {{ background: {page}; color: {muted}; border-color: {line}; }}
QPushButton[role=page] {{ background: transparent; border-color: transparent; padding: 7px 16px; }}
QPushButton[role=page]:checked {{ background: {tint}; border-color: {accent}; }}
QPushButton[role=page]:hover, QPushButton[role=page]:focus {{ border-color: {accent}; }}
QLineEdit, QPlainTextEdit {{
    background: {card}; border: 1px solid {line}; border-radius: 7px; padding: 6px; }}
QLineEdit:focus, QPlainTextEdit:focus {{ border-color: {accent}; }}
QPlainTextEdit[role=answer] {{ font-size: 14pt; border-width: 2px; }}
QComboBox, QSpinBox {{ min-height: 26px; }}
QTableView {{
    background: {card}; border: 1px solid {line}; border-radius: 8px; padding: 4px; outline: 0; }}
QTableView:focus {{ border-color: {accent}; }}
QTableView::item:selected {{ background: {tint}; color: {text}; }}
QHeaderView::section {{
    background: {card}; color: {muted}; border: 0; border-bottom: 1px solid {line}; padding: 4px; }}
QProgressBar {{ background: {line}; border: none; border-radius: 3px; max-height: 6px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 3px; }}
QCheckBox::indicator {{ width: 12px; height: 12px; border: 1px solid {muted}; border-radius: 3px; }}
QCheckBox::indicator:checked {{ background: {accent}; border: 1px solid {text}; }}
QScrollBar:vertical {{ background: transparent; width: 8px; }}
QScrollBar::handle:vertical {{ background: {line}; border-radius: 4px; min-height: 30px; }}
QScrollBar::add-line, QScrollBar::sub-line {{ height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
QTabBar::tab {{ background: {page}; padding: 7px 16px; border-radius: 7px; margin-bottom: 6px; }}
QTabBar::tab:selected {{ background: {tint}; }}
QTabWidget::pane {{ border: 1px solid {line}; border-radius: 10px; }}
QScrollArea {{ border: none; }}
"""


def colours() -> Colours:
    is_dark = QGuiApplication.palette().color(QPalette.ColorRole.Window).name() == DARK.page
    return DARK if is_dark else LIGHT


def apply(theme: Theme) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_dark = app.styleHints().colorScheme() is Qt.ColorScheme.Dark
    c = DARK if theme is Theme.DARK or (theme is Theme.SYSTEM and system_is_dark) else LIGHT
    palette, role = QPalette(QColor(c.card), QColor(c.page)), QPalette.ColorRole
    for colour, roles in (
        (c.card, (role.Base, role.AlternateBase, role.ToolTipBase)),
        (c.text, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText)),
        (c.muted, (role.PlaceholderText,)),
        (c.accent, (role.Highlight, role.Link, role.Accent)),
        (c.on_accent, (role.HighlightedText,)),
    ):
        for one in roles:
            palette.setColor(one, QColor(colour))
    for one in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, one, QColor(c.muted))
    app.setPalette(palette)
    app.setStyleSheet(_STYLE.format(**asdict(c)))
