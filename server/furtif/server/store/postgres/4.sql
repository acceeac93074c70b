-- Format 4 indexes the ladder.
-- `ranked` has each rating with its kind: 0 for a person, 1 for a program or a house bot,
-- 2 if banned. `ranked_counts` has how many have each rating, so a rank is a sum of a few thousand rows at the most.
-- Triggers keep both, so they stay true while nodes of an earlier format write.

LOCK TABLE players, bans, ratings IN SHARE ROW EXCLUSIVE MODE;

CREATE VIEW to_rank AS
SELECT entrant, prefix, who, CASE
    WHEN EXISTS (SELECT FROM bans WHERE player = who) THEN 2
    ELSE coalesce((SELECT program::integer FROM players WHERE id = who), 1)
END AS kind, rating
FROM (
    SELECT entrant, rating, substr(entrant, 1, strpos(entrant, ':')) AS prefix,
        substr(entrant, strpos(entrant, ':') + 1) AS who
    FROM ratings
) AS split;

CREATE TABLE ranked (
    entrant text PRIMARY KEY, prefix text NOT NULL, who text NOT NULL, kind integer NOT NULL, rating integer NOT NULL
);
CREATE TABLE ranked_counts (
    prefix text, kind integer, rating integer, entrants integer NOT NULL, PRIMARY KEY (prefix, kind, rating)
);
INSERT INTO ranked SELECT * FROM to_rank;
INSERT INTO ranked_counts SELECT prefix, kind, rating, count(*) FROM ranked GROUP BY 1, 2, 3;
CREATE INDEX ON ranked (prefix, kind, rating DESC, entrant);
CREATE INDEX ON ranked (who);
ANALYZE ranked, ranked_counts;

-- Commits that move the ladder take turns, or two could each hold a count that the other needs.
-- The lock comes before that of any rating's row, and is held for one statement.
CREATE FUNCTION lock_the_ladder() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock('ranked'::regclass::oid::bigint);
    RETURN NEW;
END
$$;

CREATE FUNCTION rank_rating() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO ranked SELECT * FROM to_rank WHERE entrant = NEW.entrant
    ON CONFLICT (entrant) DO UPDATE SET rating = excluded.rating;
    RETURN NULL;
END
$$;

-- Its argument names the column that has the player's id.
CREATE FUNCTION rank_player() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    changed text := coalesce(to_json(NEW), to_json(OLD)) ->> TG_ARGV[0];
BEGIN
    UPDATE ranked SET kind = (SELECT kind FROM to_rank WHERE to_rank.entrant = ranked.entrant) WHERE who = changed;
    RETURN NULL;
END
$$;

CREATE FUNCTION count_ranked() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO ranked_counts VALUES (NEW.prefix, NEW.kind, NEW.rating, 1)
    ON CONFLICT (prefix, kind, rating) DO UPDATE SET entrants = ranked_counts.entrants + 1;
    IF TG_OP = 'UPDATE' THEN
        UPDATE ranked_counts SET entrants = entrants - 1
        WHERE (prefix, kind, rating) = (OLD.prefix, OLD.kind, OLD.rating);
        DELETE FROM ranked_counts WHERE (prefix, kind, rating, entrants) = (OLD.prefix, OLD.kind, OLD.rating, 0);
    END IF;
    RETURN NULL;
END
$$;

CREATE TRIGGER lock_the_ladder BEFORE INSERT OR UPDATE ON ratings EXECUTE FUNCTION lock_the_ladder();
CREATE TRIGGER lock_the_ladder BEFORE INSERT OR DELETE ON bans EXECUTE FUNCTION lock_the_ladder();
CREATE TRIGGER lock_the_ladder BEFORE UPDATE ON players
FOR EACH ROW WHEN (OLD.program != NEW.program) EXECUTE FUNCTION lock_the_ladder();

CREATE TRIGGER rerank AFTER INSERT OR UPDATE ON ratings FOR EACH ROW EXECUTE FUNCTION rank_rating();
CREATE TRIGGER rerank AFTER INSERT OR DELETE ON bans FOR EACH ROW EXECUTE FUNCTION rank_player('player');
CREATE TRIGGER rerank AFTER UPDATE ON players
FOR EACH ROW WHEN (OLD.program != NEW.program) EXECUTE FUNCTION rank_player('id');
CREATE TRIGGER recount AFTER INSERT OR UPDATE ON ranked FOR EACH ROW EXECUTE FUNCTION count_ranked();
