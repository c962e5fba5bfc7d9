\echo Use "CREATE EXTENSION emtier" to load this file. \quit

-- It gives a user only that user's statements.
create function emtier_statements(
    out userid oid, out queryid int8, out query text, out executions int8, out compiles int8,
    out compile_time float8, out saved_time float8, out compiled text, out stats_since timestamptz)
returns setof record as 'MODULE_PATHNAME' language c parallel safe;

create view emtier_statements as
select userid, queryid, query, executions, compiles, compile_time, saved_time,
    string_to_array(rtrim(compiled, E'\n'), E'\n') as compiled, stats_since
from emtier_statements();

grant select on emtier_statements to public;
