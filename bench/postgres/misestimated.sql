-- Short queries on misleading.sql that the planner takes for long ones. Each follows a line with its name.

-- pruned_partitions
select count(*), sum(a.high - b.low) from readings a join readings b using (sensor)
where a.day = (select day from today) and b.day = (select day - 1 from today) and a.low < 2 and b.high > a.high;

-- unused_subquery
select sum(case when id < 0 then (select max(high * id - low) from readings where sensor <> id and low < high)
    else jsonb_array_length(items) end)
from documents;

-- short_arrays
select tag::int, count(*), sum(id) from documents, jsonb_array_elements(items) item,
    jsonb_array_elements(item -> 'tags') tag
group by 1 order by 1;

-- shallow_recursion
with recursive chain (id, depth) as (
    select id, 0 from documents
    union all
    select id / 8, depth + 1 from chain, generate_series(1, least(id, 1)))
select depth, count(*), sum(id), max(id % 13) from chain group by depth order by depth;
