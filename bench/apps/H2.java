package apps;

import java.math.BigDecimal;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** H2 ORDERS: fills a database in a file, in transactions; opens it again; and reports on it. */
public final class H2 {
    private static final String SCHEMA = """
        create table customer(id int primary key, name varchar(80), region int, spent decimal(14, 2));
        create table orders(id int primary key, customer int references customer, amount decimal(10, 2),
                            placed date, note varchar(400));
        create index on orders(placed)""";
    private static final String[] REPORTS = {
        """
        select region, count(*), sum(amount), max(placed) from orders o join customer c on c.id = o.customer
        group by region order by region""",
        """
        select id, name, rank() over (partition by region order by spent desc, id) r from customer
        qualify r <= 3 order by id""",
        """
        select extract(month from placed) m, count(distinct customer), avg(amount) from orders
        where note like '%ing %' group by m order by m""",
        """
        select id, upper(name) from customer c
        where spent <> (select coalesce(sum(amount), 0) from orders where customer = c.id) order by id""",
    };
    private static final Words WORDS = new Words();
    private static final Checksum RESULTS = new Checksum();

    private static void execute(Connection db, String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = db.prepareStatement(sql)) {
            for (int i = 0; i < values.length; i++)
                statement.setObject(i + 1, values[i]);
            if (!statement.execute())
                return;
            ResultSet rows = statement.getResultSet();
            while (rows.next())
                for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++)
                    RESULTS.add(rows.getString(i));
        }
    }

    private static void placeOrder(Connection db, int id, int customer) throws SQLException {
        BigDecimal amount = BigDecimal.valueOf(WORDS.below(100_000), 2);
        execute(db, "insert into orders values(?, ?, ?, dateadd(day, ?, date '2020-01-01'), ?)", id, customer,
                amount, WORDS.below(1000), WORDS.text(8));
        execute(db, "update customer set spent = spent + ? where id = ?", amount, customer);
        execute(db, "select count(*), max(amount) from orders where customer = ?", customer);
        if (id % 50 == 0)
            execute(db, "delete from orders where id = " + WORDS.below(id + 1));
        if (id % 97 == 96)
            db.rollback();
        else if (id % 10 == 0)
            db.commit();
    }

    public static void main(String[] args) throws Exception {
        int orders = Integer.parseInt(args[0]);
        int customers = orders / 10 + 1;
        String url = "jdbc:h2:" + Files.createTempDirectory("h2").resolve("shop");
        try (Connection db = DriverManager.getConnection(url); Statement statement = db.createStatement()) {
            statement.execute(SCHEMA);
            for (int id = 0; id < customers; id++)
                execute(db, "insert into customer values(?, ?, ?, 0)", id, WORDS.text(2), WORDS.below(12));
            db.setAutoCommit(false);
            for (int id = 0; id < orders; id++)
                placeOrder(db, id, WORDS.below(customers));
            db.commit();
        }
        System.out.println("transactions: " + RESULTS);
        try (Connection db = DriverManager.getConnection(url)) {
            for (String report : REPORTS) {
                execute(db, report);
                System.out.println("report: " + RESULTS);
            }
        }
    }
}
