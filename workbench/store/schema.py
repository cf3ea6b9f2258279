"""Numbered migrations. A released one is never edited: add the next."""


def _append_only(table: str) -> str:
    return "".join(
        f"CREATE TRIGGER {table}_no_{action.lower()} BEFORE {action} ON {table} "
        f"BEGIN SELECT RAISE(ABORT, 'rows of {table} are only ever added'); END;\n"
        for action in ("UPDATE", "DELETE")
    )


_FIRST = """
CREATE TABLE campaigns (
    digest TEXT PRIMARY KEY,
    size INTEGER NOT NULL,
    derived_ids INTEGER NOT NULL,
    scorer TEXT,
    whole INTEGER NOT NULL  -- 0 where a bundle left the withheld fields out
);
CREATE TABLE campaign_names (
    name TEXT NOT NULL,
    digest TEXT NOT NULL REFERENCES campaigns,
    created TEXT NOT NULL,
    UNIQUE (name, digest)
);
CREATE TABLE submissions (
    campaign TEXT NOT NULL REFERENCES campaigns,
    key TEXT NOT NULL,
    record TEXT NOT NULL,
    UNIQUE (campaign, key)
);
CREATE TABLE attachments (digest TEXT PRIMARY KEY, text TEXT NOT NULL);
CREATE TABLE studies (
    id INTEGER PRIMARY KEY,
    name TEXT UNIQUE,  -- NULL once a study without verdicts has given up its name
    seal TEXT NOT NULL,
    protocol TEXT NOT NULL,
    baseline_name TEXT,
    candidate_name TEXT NOT NULL,
    created TEXT NOT NULL,
    notices TEXT NOT NULL,
    unpaired INTEGER NOT NULL,
    loaded INTEGER NOT NULL
);
CREATE TRIGGER studies_sealed BEFORE UPDATE OF seal, protocol ON studies
BEGIN SELECT RAISE(ABORT, 'a sealed protocol cannot be changed'); END;
CREATE TABLE sittings (
    id TEXT PRIMARY KEY,
    study INTEGER NOT NULL REFERENCES studies,
    number INTEGER NOT NULL,
    opened TEXT NOT NULL,
    sample INTEGER,
    UNIQUE (study, number)
);
CREATE TABLE calls (
    id INTEGER PRIMARY KEY,
    sitting TEXT NOT NULL REFERENCES sittings,
    key TEXT NOT NULL,
    item TEXT NOT NULL,
    arm TEXT NOT NULL,
    first TEXT,
    judge TEXT NOT NULL,
    draw INTEGER NOT NULL,
    status TEXT NOT NULL,
    value,
    reason TEXT,
    served_model TEXT,
    input_tokens INTEGER,
    output_tokens INTEGER,
    cost REAL,
    source TEXT NOT NULL,
    at TEXT NOT NULL,
    justification TEXT NOT NULL,
    faults TEXT NOT NULL,
    reply TEXT NOT NULL,
    raw TEXT NOT NULL,
    request TEXT NOT NULL
);
CREATE UNIQUE INDEX one_final_call ON calls (sitting, item, arm, ifnull(first, ''), judge, draw)
    WHERE status IN ('valid', 'declined');
-- Findings read this index alone, and never the texts.
CREATE INDEX call_figures ON calls
    (sitting, item, arm, judge, first, draw, status, value, served_model, source, input_tokens, output_tokens, cost);
CREATE INDEX call_problems ON calls (sitting) WHERE status != 'valid';
CREATE TABLE labels (
    id INTEGER PRIMARY KEY,
    study INTEGER NOT NULL REFERENCES studies,
    item TEXT NOT NULL,
    reviewer TEXT NOT NULL,
    action TEXT NOT NULL,
    steps INTEGER,
    both_bad INTEGER NOT NULL,
    note TEXT NOT NULL,
    unblinded INTEGER NOT NULL,
    source TEXT NOT NULL,
    at TEXT NOT NULL
);
CREATE INDEX labels_by_study ON labels (study);
CREATE TABLE probe_results (tag TEXT PRIMARY KEY, results TEXT NOT NULL);
CREATE TABLE batches (
    token TEXT PRIMARY KEY,
    sitting TEXT NOT NULL REFERENCES sittings,
    judge TEXT NOT NULL,
    remote_id TEXT,
    keys TEXT NOT NULL,
    state TEXT NOT NULL,
    at TEXT NOT NULL
);
"""

_SECOND = """
-- A message in studies.notices may now be a list of parts, which a reader of format 1 would misread.
ALTER TABLE sittings ADD COLUMN watch TEXT;  -- a WatchPlan, as JSON
ALTER TABLE calls ADD COLUMN criteria TEXT;  -- the margins in the sealed order, with commas between them
ALTER TABLE calls ADD COLUMN reading INTEGER NOT NULL DEFAULT 1;
DROP INDEX call_figures;
CREATE INDEX call_figures ON calls (
    sitting, item, arm, judge, first, draw, status, value, served_model, source, input_tokens, output_tokens, cost,
    criteria
);
ALTER TABLE studies ADD COLUMN method_version INTEGER NOT NULL DEFAULT 1;
-- What other comparisons of the same campaigns need to know of one. The row outlives its study, and travels in bundles.
CREATE TABLE attempts (
    sitting TEXT PRIMARY KEY,
    campaigns TEXT NOT NULL,
    record TEXT NOT NULL,
    stamp TEXT  -- the state of the study that the record was computed from; NULL where a bundle stated it
);
CREATE TABLE ancestors (seal TEXT PRIMARY KEY, protocol TEXT NOT NULL);  -- amended studies that stayed behind
-- What a bundle without text holds in place of an attachment. It serves only until the attachment itself is here.
CREATE TABLE stand_ins (digest TEXT PRIMARY KEY, text TEXT NOT NULL);
-- The texts of a call and the note of a label can be left out and filled in again. Nothing else can change.
ALTER TABLE calls ADD COLUMN text_digest TEXT;
CREATE INDEX calls_without_text ON calls (sitting, key) WHERE text_digest IS NOT NULL;
DROP TRIGGER calls_no_update;
CREATE TRIGGER calls_no_update BEFORE UPDATE ON calls
WHEN (OLD.text_digest IS NULL) = (NEW.text_digest IS NULL)
    OR (OLD.sitting, OLD.key, OLD.item, OLD.arm, OLD.first, OLD.judge, OLD.draw)
    IS NOT (NEW.sitting, NEW.key, NEW.item, NEW.arm, NEW.first, NEW.judge, NEW.draw)
    OR (OLD.status, OLD.value, OLD.criteria) IS NOT (NEW.status, NEW.value, NEW.criteria)
BEGIN SELECT RAISE(ABORT, 'rows of calls are only ever added'); END;
DROP TRIGGER labels_no_update;
CREATE TRIGGER labels_no_update BEFORE UPDATE ON labels
WHEN '(left out with the text)' NOT IN (OLD.note, NEW.note)
    OR (OLD.study, OLD.item, OLD.reviewer, OLD.action, OLD.steps, OLD.both_bad, OLD.unblinded, OLD.source, OLD.at)
    IS NOT (NEW.study, NEW.item, NEW.reviewer, NEW.action, NEW.steps, NEW.both_bad, NEW.unblinded, NEW.source, NEW.at)
BEGIN SELECT RAISE(ABORT, 'rows of labels are only ever added'); END;
CREATE TABLE upkeep (changes INTEGER NOT NULL, unswept INTEGER NOT NULL);  -- one row; see store/upkeep.py
INSERT INTO upkeep VALUES (0, 0);
CREATE TABLE former_study_names (name TEXT PRIMARY KEY, study INTEGER NOT NULL REFERENCES studies);
CREATE TABLE former_campaign_names (name TEXT NOT NULL, digest TEXT NOT NULL, UNIQUE (name, digest));
CREATE VIEW study_names AS
    SELECT name, id AS study, name AS current FROM studies WHERE name IS NOT NULL
    UNION ALL
    SELECT former.name, id, studies.name FROM former_study_names former JOIN studies ON id = study
    WHERE studies.name IS NOT NULL AND NOT EXISTS (SELECT 1 FROM studies other WHERE other.name = former.name);
-- These two outlive their campaigns, so that no import brings a forgotten task back.
CREATE TABLE forgotten_tasks (campaign TEXT NOT NULL, task_id TEXT NOT NULL, UNIQUE (campaign, task_id));
CREATE TABLE forgotten_marks (task_id TEXT NOT NULL, mark TEXT NOT NULL, UNIQUE (task_id, mark));
CREATE TABLE forgotten_items (study INTEGER NOT NULL REFERENCES studies, item TEXT NOT NULL, UNIQUE (study, item));
CREATE TABLE erased_attachments (digest TEXT PRIMARY KEY);  -- their stand-ins lack only the forgotten tasks
"""

MIGRATIONS = (_FIRST + "".join(map(_append_only, ("calls", "labels", "sittings", "attachments"))), _SECOND)
