-- A shop's sales, in the schema :size, with :rows rows. The data depends only on the row's number.
create schema :size;
set search_path = :size;
create function pick(n int, salt int, choices int) returns int language sql immutable
    return abs(hashint8(n * 64::int8 + salt) % choices);

create unlogged table stores as
select n as id, 'region ' || n % 8 as region, 200 + pick(n, 1, 3000) as area from generate_series(0, 199) n;

create unlogged table products as
select n as id, pick(n, 2, 25) as category, 'brand ' || pick(n, 3, 60) as brand, 50 + pick(n, 4, 4000) as cost
from generate_series(0, 4999) n;

create unlogged table sales (
    id int not null, day date not null, store int not null, product int not null, customer int not null,
    quantity int not null, cents int8 not null, discount float8 not null, tax float8 not null,
    weight float8 not null, shipped date not null, returned bool not null, rating int, coupon int,
    amount numeric(10, 2) not null, channel text not null, note text not null);
insert into sales
select n, date '2020-01-01' + pick(n, 5, 1461), pick(n, 6, 200), pick(n, 7, 5000), pick(n, 8, :rows / 40),
    1 + pick(n, 9, 20), 100 + pick(n, 10, 9900), pick(n, 11, 16) / 64.0::float8, pick(n, 12, 4) / 16.0::float8,
    pick(n, 13, 400) / 8.0::float8, date '2020-01-01' + pick(n, 5, 1461) + pick(n, 14, 30), pick(n, 15, 12) = 0,
    nullif(pick(n, 16, 6), 0), case when pick(n, 17, 5) = 0 then pick(n, 18, 40) end, pick(n, 19, 99999) * 0.01,
    (array['web', 'shop', 'phone', 'partner'])[1 + pick(n, 20, 4)],
    (array['gift wrap', 'leave at door', 'call first', 'fragile', 'none'])[1 + pick(n, 21, 5)]
from generate_series(1, :rows) n;
vacuum (freeze, analyze) stores, products, sales;
