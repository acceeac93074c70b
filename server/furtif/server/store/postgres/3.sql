-- Format 3: personal keys, and each player's history.
-- Nodes of an earlier format go on working until they stop. The games that they finish are indexed at the next start.

CREATE TABLE keys (player text PRIMARY KEY, hash text NOT NULL UNIQUE);
CREATE INDEX ON tokens (player);
CREATE TABLE history (
    player text, digest text, unix_time float8 NOT NULL, game text NOT NULL, seat integer NOT NULL,
    outcome text NOT NULL, rated integer NOT NULL, seats text NOT NULL, change integer,
    PRIMARY KEY (digest, player)
);
CREATE INDEX ON history (player, unix_time, digest);
CREATE TABLE unindexed (room text PRIMARY KEY);
INSERT INTO unindexed SELECT code FROM rooms ORDER BY unix_time DESC;

ALTER FUNCTION apply_changes RENAME TO apply_changes_2;

CREATE FUNCTION apply_changes(writer bigint, leased text[], entries json, others json)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    c json;
BEGIN
    PERFORM apply_changes_2(
        writer, leased, entries,
        (
            SELECT json_agg(o) FROM json_array_elements(others) o
            WHERE o->>0 NOT IN ('Key', 'KeyRevoked', 'PastGame', 'RatingChange', 'RoomIndexed')
        )
    );
    FOR c IN SELECT json_array_elements(others) LOOP
        CASE c->>0
        WHEN 'PastGame' THEN
            INSERT INTO history VALUES (
                c->>1, c->>2, (c->>3)::float8, c->>4, (c->>5)::integer, c->>6, (c->>7)::integer, c->>8,
                (c->>9)::integer
            ) ON CONFLICT DO NOTHING;
        WHEN 'RatingChange' THEN
            UPDATE history SET change = (c->>1)::integer WHERE digest = c->>2 AND player = c->>3;
        WHEN 'Kept' THEN  -- a game's lines come before its replay, from a node that writes any
            INSERT INTO unindexed SELECT c->>4
            WHERE c->>4 IS NOT NULL AND NOT EXISTS (SELECT FROM history WHERE digest = c->>1)
            ON CONFLICT DO NOTHING;
        WHEN 'RoomIndexed' THEN
            DELETE FROM unindexed WHERE room = c->>1;
        WHEN 'Key' THEN
            INSERT INTO keys VALUES (c->>1, c->>2) ON CONFLICT (player) DO UPDATE SET hash = excluded.hash;
        WHEN 'KeyRevoked' THEN
            DELETE FROM keys WHERE player = c->>1;
            DELETE FROM transfers WHERE player = c->>1;
            DELETE FROM tokens WHERE player = c->>1 AND hash != c->>2;
        ELSE
        END CASE;
    END LOOP;
END
$$;
