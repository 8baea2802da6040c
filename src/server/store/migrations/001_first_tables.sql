-- Every time is in seconds since 1970, in UTC. A person is known by their id in the roster.

CREATE TABLE accounts (
    id TEXT PRIMARY KEY,
    -- An argon2 hash, or NULL until the person has chosen a password.
    password TEXT
) STRICT;

-- Codes, sessions, tokens and known browsers, each by the SHA-256 of its secret.
CREATE TABLE credentials (
    hash BLOB PRIMARY KEY,
    account TEXT NOT NULL REFERENCES accounts,
    kind TEXT NOT NULL,
    expires INTEGER NOT NULL
) STRICT;
CREATE INDEX credentials_by_account ON credentials (account, kind);

CREATE TABLE submissions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment TEXT NOT NULL,
    problem TEXT NOT NULL,
    author TEXT NOT NULL,
    received INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('waiting', 'judged', 'no-program', 'judge-error')),
    -- The digest of the problem as it was judged.
    judged_on TEXT
) STRICT;
CREATE INDEX submissions_by_author ON submissions (author, assignment, problem, state);
CREATE INDEX submissions_by_assignment ON submissions (assignment, problem, state);

-- Each student's team, or NULL for none, as it was at their first hand-in for an assignment.
CREATE TABLE teams (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    team TEXT,
    PRIMARY KEY (assignment, student)
) STRICT;

CREATE TABLE files (
    submission INTEGER NOT NULL REFERENCES submissions,
    name TEXT NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (submission, name)
) STRICT;

-- JSON: what judging gave, the judged program's text, and what a hunt found.
CREATE TABLE outcomes (
    submission INTEGER PRIMARY KEY REFERENCES submissions,
    outcome TEXT NOT NULL,
    program TEXT NOT NULL,
    hunt TEXT
) STRICT;

-- A rejudge's outcomes, until the teacher applies or discards them. They are NULL until they are judged.
CREATE TABLE drafts (
    submission INTEGER PRIMARY KEY REFERENCES submissions,
    outcome TEXT,
    program TEXT
) STRICT;

-- JSON: a student's extension, overrides and comment.
CREATE TABLE decisions (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    decision TEXT NOT NULL,
    PRIMARY KEY (assignment, student)
) STRICT;

CREATE TABLE hand_marks (
    assignment TEXT NOT NULL,
    hand_in TEXT NOT NULL,
    problem TEXT NOT NULL,
    check_name TEXT NOT NULL,
    mark TEXT NOT NULL,
    PRIMARY KEY (assignment, hand_in, problem, check_name)
) STRICT;

CREATE TABLE comments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    submission INTEGER NOT NULL REFERENCES submissions,
    file TEXT NOT NULL,
    line INTEGER NOT NULL,
    author TEXT NOT NULL,
    text TEXT NOT NULL
) STRICT;
CREATE INDEX comments_by_submission ON comments (submission);

-- Who changed what. Rows are only ever added.
CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time INTEGER NOT NULL,
    author TEXT NOT NULL,
    assignment TEXT,
    -- JSON: a message of the catalogue.
    what TEXT NOT NULL
) STRICT;
