-- Format 1. A released format never changes: the next one is a file of its own.

CREATE TABLE players (id text PRIMARY KEY, name text NOT NULL, program boolean NOT NULL, rowid bigserial);
CREATE TABLE tokens (hash text PRIMARY KEY, player text NOT NULL, admission text);
CREATE TABLE transfers (player text PRIMARY KEY, hash text NOT NULL UNIQUE, expires float8 NOT NULL);
CREATE TABLE bans (player text, address text, PRIMARY KEY (player, address));
CREATE TABLE rooms (code text PRIMARY KEY, status text NOT NULL, unix_time float8 NOT NULL, replay text);
CREATE TABLE members (player text, room text, PRIMARY KEY (player, room));
CREATE TABLE materials (digest text PRIMARY KEY, text text NOT NULL);
CREATE TABLE journal (
    room text, number integer, unix_time float8 NOT NULL, record text NOT NULL, checksum bigint,
    PRIMARY KEY (room, number)
);
CREATE TABLE replays (digest text PRIMARY KEY, unix_time float8 NOT NULL, text text NOT NULL);
CREATE TABLE ratings (
    entrant text PRIMARY KEY, mu float8 NOT NULL, sigma float8 NOT NULL, rating integer NOT NULL,
    change integer NOT NULL, games integer NOT NULL, wins integer NOT NULL
);
CREATE TABLE probes (id integer PRIMARY KEY, count bigint NOT NULL);
CREATE INDEX ON replays (unix_time);
CREATE INDEX ON rooms (unix_time);
CREATE INDEX ON members (room);
CREATE INDEX ON ratings (rating);

-- A node's leases go with its row.
CREATE SEQUENCE epochs;
CREATE TABLE nodes (epoch bigint PRIMARY KEY, renewed timestamptz NOT NULL);
CREATE TABLE leases (name text PRIMARY KEY, epoch bigint NOT NULL REFERENCES nodes ON DELETE CASCADE);
CREATE INDEX ON leases (epoch);

CREATE FUNCTION instr(text, text) RETURNS integer LANGUAGE sql IMMUTABLE AS 'SELECT strpos($1, $2)';

-- One whole commit. It is one statement, so a node that freezes holds no lock and cannot delay a takeover.
CREATE FUNCTION apply_changes(writer bigint, leased text[], entries json, others json)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    c json;
    held integer;
BEGIN
    PERFORM FROM leases WHERE name = ANY (leased) AND epoch = writer FOR KEY SHARE;
    GET DIAGNOSTICS held = ROW_COUNT;
    IF held < cardinality(leased) THEN
        RAISE 'this node no longer holds a room''s lease';
    END IF;

    INSERT INTO journal
    SELECT e->>0, (e->>1)::integer, (e->>2)::float8, e->>3, (e->>4)::bigint FROM json_array_elements(entries) e;

    FOR c IN SELECT json_array_elements(others) LOOP
        CASE c->>0
        WHEN 'Summary' THEN
            INSERT INTO rooms VALUES (c->>1, c->>2, (c->>3)::float8)
            ON CONFLICT (code) DO UPDATE SET status = excluded.status, unix_time = excluded.unix_time;
        WHEN 'Kept' THEN
            INSERT INTO replays VALUES (c->>1, (c->>2)::float8, c->>3)
            ON CONFLICT (digest) DO UPDATE SET unix_time = excluded.unix_time;
            UPDATE rooms SET replay = c->>1 WHERE code = c->>4;
        WHEN 'Material' THEN
            INSERT INTO materials VALUES (c->>1, c->>2) ON CONFLICT DO NOTHING;
        WHEN 'Membership' THEN
            IF (c->>3)::boolean THEN
                INSERT INTO members VALUES (c->>1, c->>2) ON CONFLICT DO NOTHING;
            ELSE
                DELETE FROM members WHERE player = c->>1 AND room = c->>2;
            END IF;
        WHEN 'Standing' THEN  -- with the number of games that it was worked out from
            INSERT INTO ratings VALUES (
                c->>1, (c->>2)::float8, (c->>3)::float8,
                (c->>4)::integer, (c->>5)::integer, (c->>6)::integer, (c->>7)::integer
            )
            ON CONFLICT (entrant) DO UPDATE SET (mu, sigma, rating, change, games, wins) = (
                excluded.mu, excluded.sigma, excluded.rating, excluded.change, excluded.games, excluded.wins
            ) WHERE ratings.games = (c->>8)::integer;
            IF NOT FOUND THEN
                RAISE serialization_failure;
            END IF;
        WHEN 'Player' THEN
            INSERT INTO players VALUES (c->>1, c->>2, (c->>3)::boolean)
            ON CONFLICT (id) DO UPDATE SET name = excluded.name, program = excluded.program, rowid = excluded.rowid;
        WHEN 'Token' THEN
            INSERT INTO tokens VALUES (c->>1, c->>2, c->>3)
            ON CONFLICT (hash) DO UPDATE SET player = excluded.player, admission = excluded.admission;
        WHEN 'Transfer' THEN
            INSERT INTO transfers VALUES (c->>1, c->>2, (c->>3)::float8)
            ON CONFLICT (player) DO UPDATE SET hash = excluded.hash, expires = excluded.expires;
        WHEN 'Ban' THEN
            INSERT INTO bans VALUES (c->>1, c->>2) ON CONFLICT DO NOTHING;
        WHEN 'Pardon' THEN
            DELETE FROM bans WHERE player = c->>1;
        WHEN 'Probe' THEN
            INSERT INTO probes VALUES (1, 1) ON CONFLICT (id) DO UPDATE SET count = probes.count + 1;
        END CASE;
    END LOOP;
END
$$;
