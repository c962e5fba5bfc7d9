package warm;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Refuses a request that names no user, and numbers each user's requests. */
final class Gate extends HttpFilter {
    private static final Pattern BEARER = Pattern.compile("Bearer (\\w+)");
    private final Map<String, Long> requests = new ConcurrentHashMap<>();

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
        throws IOException, ServletException {
        Matcher token = BEARER.matcher(String.valueOf(request.getHeader("Authorization")));
        if (!token.matches()) {
            response.sendError(HttpServletResponse.SC_UNAUTHORIZED);
            return;
        }
        String user = token.group(1);
        response.setHeader("X-Request-Id", user + "-" + requests.merge(user, 1L, Long::sum));
        response.setHeader("Cache-Control", "no-store");
        chain.doFilter(request, response);
    }
}
