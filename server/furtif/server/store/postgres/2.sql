-- Format 2: which games in progress are rated, and what players must be told when they come back.
-- Nodes of format 1 go on working until they stop.

ALTER TABLE rooms ADD COLUMN rated integer NOT NULL DEFAULT 0;
UPDATE rooms SET rated = 1
WHERE status = 'playing' AND EXISTS (SELECT FROM journal WHERE room = code AND record LIKE '%"rated":true%');
CREATE INDEX ON rooms (code) WHERE rated = 1;
CREATE TABLE exits (player text, room text, why text NOT NULL, PRIMARY KEY (player, room));

ALTER FUNCTION apply_changes RENAME TO apply_changes_1;

CREATE FUNCTION apply_changes(writer bigint, leased text[], entries json, others json)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    c json;
BEGIN
    PERFORM apply_changes_1(
        writer, leased, entries,
        (SELECT json_agg(o) FROM json_array_elements(others) o WHERE o->>0 NOT IN ('Exit', 'ExitForgotten'))
    );
    FOR c IN SELECT json_array_elements(others) LOOP
        CASE c->>0
        WHEN 'Summary' THEN
            UPDATE rooms SET rated = (c->>4)::boolean::integer
            WHERE code = c->>1 AND rated != (c->>4)::boolean::integer;
        WHEN 'Exit' THEN
            INSERT INTO exits VALUES (c->>1, c->>2, c->>3)
            ON CONFLICT (player, room) DO UPDATE SET why = excluded.why;
        WHEN 'ExitForgotten' THEN
            DELETE FROM exits WHERE player = c->>1 AND room = c->>2;
        ELSE
        END CASE;
    END LOOP;
END
$$;
