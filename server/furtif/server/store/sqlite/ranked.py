"""The migration that indexes the ladder. PostgreSQL has the same tables.

`ranked` has each rating with its `kind`: 0 for a person, 1 for a program or a house bot, 2 if banned.
`ranked_counts` has how many have each rating, so a rank is a sum of a few thousand rows at the most.
Triggers keep both. A `REPLACE` sets off the trigger for an insertion.
"""

_RERANK = """
    INSERT INTO ranked SELECT * FROM to_rank WHERE entrant = NEW.entrant
    ON CONFLICT (entrant) DO UPDATE SET rating = excluded.rating;
"""
_RESORT = "UPDATE ranked SET kind = (SELECT kind FROM to_rank WHERE entrant = ranked.entrant) WHERE who ="
_COUNT = """
    INSERT INTO ranked_counts VALUES (NEW.prefix, NEW.kind, NEW.rating, 1)
    ON CONFLICT (prefix, kind, rating) DO UPDATE SET entrants = entrants + 1;
"""
_OLD_COUNT = "prefix = OLD.prefix AND kind = OLD.kind AND rating = OLD.rating"

RANKED = f"""
    CREATE VIEW to_rank AS
    SELECT entrant, prefix, who, CASE
        WHEN EXISTS (SELECT 1 FROM bans WHERE player = who) THEN 2
        ELSE coalesce((SELECT program FROM players WHERE id = who), 1)
    END AS kind, rating
    FROM (
        SELECT entrant, rating, substr(entrant, 1, instr(entrant, ':')) AS prefix,
            substr(entrant, instr(entrant, ':') + 1) AS who
        FROM ratings
    );
    CREATE TABLE ranked (
        entrant TEXT PRIMARY KEY, prefix TEXT NOT NULL, who TEXT NOT NULL,
        kind INTEGER NOT NULL, rating INTEGER NOT NULL
    ) WITHOUT ROWID;
    CREATE TABLE ranked_counts (
        prefix TEXT, kind INTEGER, rating INTEGER, entrants INTEGER NOT NULL,
        PRIMARY KEY (prefix, kind, rating)
    ) WITHOUT ROWID;
    INSERT INTO ranked SELECT * FROM to_rank;
    INSERT INTO ranked_counts SELECT prefix, kind, rating, count(*) FROM ranked GROUP BY 1, 2, 3;
    CREATE INDEX ranked_in_order ON ranked (prefix, kind, rating DESC, entrant);
    CREATE INDEX ranked_by_player ON ranked (who);
    DROP INDEX ratings_by_rating;

    CREATE TRIGGER rank_new_rating AFTER INSERT ON ratings BEGIN {_RERANK} END;
    CREATE TRIGGER rank_changed_rating AFTER UPDATE ON ratings BEGIN {_RERANK} END;
    CREATE TRIGGER rank_new_player AFTER INSERT ON players BEGIN {_RESORT} NEW.id; END;
    CREATE TRIGGER rank_changed_player AFTER UPDATE OF program ON players BEGIN {_RESORT} NEW.id; END;
    CREATE TRIGGER rank_ban AFTER INSERT ON bans BEGIN {_RESORT} NEW.player; END;
    CREATE TRIGGER rank_pardon AFTER DELETE ON bans BEGIN {_RESORT} OLD.player; END;
    CREATE TRIGGER count_new AFTER INSERT ON ranked BEGIN {_COUNT} END;
    CREATE TRIGGER count_changed AFTER UPDATE ON ranked BEGIN
        {_COUNT}
        UPDATE ranked_counts SET entrants = entrants - 1 WHERE {_OLD_COUNT};
        DELETE FROM ranked_counts WHERE {_OLD_COUNT} AND entrants = 0;
    END;
"""
