"""The tables of a project file. A change to them needs a new format version and a migration."""

APPLICATION_ID = 0x4E4C4754  # "NLGT"
FORMAT_VERSION = 3

# An imported bot's files, as they came. The zip that held them has no name.
_BOT_FILES = """CREATE TABLE IF NOT EXISTS bot_files (
    format TEXT NOT NULL, name TEXT NOT NULL, content BLOB NOT NULL
) STRICT"""

# Text is the truth: all but weights and a bot's files is text, in JSON where it has parts.
TABLES = (
    "CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT",
    """CREATE TABLE acts (
        id INTEGER PRIMARY KEY, text TEXT NOT NULL UNIQUE, signature TEXT NOT NULL,
        frequency INTEGER NOT NULL
    ) STRICT""",
    "CREATE INDEX acts_of_signature ON acts (signature, frequency)",
    """CREATE TABLE slot_values (
        slot TEXT, value TEXT, PRIMARY KEY (slot, value)
    ) STRICT, WITHOUT ROWID""",
    """CREATE TABLE held_out (
        id INTEGER PRIMARY KEY, split TEXT NOT NULL, act TEXT NOT NULL, text TEXT NOT NULL,
        template TEXT NOT NULL
    ) STRICT""",
    """CREATE TABLE sentences (
        act TEXT NOT NULL, text TEXT NOT NULL, origin TEXT NOT NULL, signature TEXT NOT NULL,
        wording TEXT NOT NULL, status TEXT NOT NULL, reach TEXT NOT NULL, reason TEXT NOT NULL,
        is_settled INTEGER NOT NULL, vouched INTEGER NOT NULL,
        id INTEGER PRIMARY KEY AUTOINCREMENT, deleted INTEGER NOT NULL DEFAULT 0
    ) STRICT""",
    """CREATE TABLE rejections (
        signature TEXT, wording TEXT, PRIMARY KEY (signature, wording)
    ) STRICT""",
    "CREATE TABLE turns (id INTEGER PRIMARY KEY, turn TEXT NOT NULL) STRICT",
    _BOT_FILES,
    # The last two are a cache: whatever is missing from them is made again.
    "CREATE TABLE suggestions (signature TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT",
    """CREATE TABLE versions (
        id INTEGER PRIMARY KEY AUTOINCREMENT, summary TEXT NOT NULL, weights BLOB
    ) STRICT""",
)
FROM_FORMAT_2 = f"""BEGIN IMMEDIATE; {_BOT_FILES};
    INSERT INTO bot_files SELECT files.key, 'domain.yml', CAST(files.value AS BLOB)
        FROM settings, json_each(settings.value) AS files WHERE settings.key = 'documents';
    DELETE FROM settings WHERE key = 'documents';
    PRAGMA user_version = 3; COMMIT"""
INSERT_SENTENCE = f"INSERT INTO sentences VALUES ({', '.join('?' * 12)})"
