import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;

/** Debian's H2 fills a table in memory, joins it to itself, and empties it. */
public final class H2 implements Program {
    private final Connection connection = new org.h2.Driver().connect("jdbc:h2:mem:", new Properties());
    private final Statement statement = connection.createStatement();

    public H2() throws SQLException {
        statement.execute("create table item(id int primary key, parent int, name varchar)");
    }

    public long round() {
        try {
            statement.execute("insert into item select x, x / 3, 'n' || mod(x, 97) from system_range(1, 1000)");
            long sum = 0;
            try (ResultSet rows = statement.executeQuery(
                    "select p.name, count(*) from item c join item p on p.id = c.parent group by p.name")) {
                while (rows.next())
                    sum += rows.getLong(2);
            }
            statement.execute("delete from item");
            return sum;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
