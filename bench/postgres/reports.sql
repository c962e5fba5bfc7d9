-- Reporting queries on sales.sql. Each follows a line with its name.

-- totals
select returned, count(*), sum(quantity), sum(cents), sum(cents * (1 - discount)),
    sum(cents * (1 - discount) * (1 + tax)), avg(quantity), avg(weight), max(shipped - day)
from sales where day < date '2023-10-01' group by returned order by returned;

-- narrow_filter
select sum(cents * discount) from sales
where day >= date '2021-01-01' and day < date '2022-01-01' and discount between 0.05 and 0.1 and quantity < 12;

-- count
select count(*) from sales;

-- pivot
select store % 10, sum(case when quantity < 3 then cents else 0 end),
    sum(case when quantity between 3 and 9 then cents else 0 end), sum(case when quantity > 9 then cents else 0 end),
    count(*) filter (where returned), count(*) filter (where rating >= 4), count(*) filter (where coupon is not null),
    count(*) filter (where shipped - day > 14), sum(coalesce(rating, 3) * quantity)
from sales group by 1 order by 1;

-- money
select channel, sum(amount), round(avg(amount * quantity), 2) from sales group by channel order by channel;

-- star_join
select region, category, sum(quantity * (cents - cost)) as margin
from sales join stores on stores.id = store join products on products.id = product
where area > 1000 and not returned group by region, category order by margin desc, 1, 2 limit 10;

-- top_customers
select customer, sum(cents * quantity) as spent, count(*) from sales
group by customer order by spent desc, customer limit 10;

-- text_search
select count(*), max(length(note || channel)) from sales where note like '%door%' or upper(channel) = 'PHONE';

-- by_month
select date_trunc('month', day::timestamp) as month, count(*), sum(cents) from sales
where rating is not null group by month order by month limit 12;

-- running_total
select max(running), sum(place) from (
    select sum(cents) over by_day as running, rank() over by_day as place from sales where store < 20
    window by_day as (partition by store order by day, id)) as ranked;

-- alternatives
select count(*), sum(cents * (1 - discount)) from sales join products on products.id = product
where (category in (1, 2, 3) and quantity between 1 and 8 and weight < 20 and channel = 'web')
    or (category in (7, 11) and quantity between 5 and 15 and tax > 0.1 and shipped - day < 9)
    or (cost > 3500 and rating = 5 and coupon is null and cents > cost * 2);

-- never_returned
select count(*) from products
where not exists (select from sales where product = products.id and returned and rating = 1 and weight > 45);

-- statistics
select store / 50, round(corr(weight, cents)::numeric, 6), round(stddev(discount * cents)::numeric, 3),
    min(sqrt(weight * weight + tax * tax)), max(abs(cents - 5000) * (1 + tax) / quantity)
from sales group by 1 order by 1;

-- rollup
select channel, rating, count(*), sum(quantity) from sales where day >= date '2022-01-01'
group by rollup (channel, rating) order by 1, 2;
