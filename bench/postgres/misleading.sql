-- Tables for misestimated.sql.
create table readings (day int, sensor int, low float8, high float8) partition by range (day);
select format('create table readings_%s partition of readings for values from (%s) to (%s)', n, n, n + 1)
from generate_series(0, 59) n \gexec
insert into readings select n % 60, n % 101, n % 17, n % 29 from generate_series(1, 300000) n;

create table today as select 42 as day;
create table documents as
select n as id, jsonb_build_array(jsonb_build_object('tags', jsonb_build_array(n % 7, n % 11))) as items
from generate_series(1, 2000) n;
vacuum analyze;
