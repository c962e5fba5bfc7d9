import static org.junit.Assert.assertEquals;

import com.sun.javafx.event.EventHandlerManager;
import javafx.event.ActionEvent;
import javafx.event.Event;
import javafx.event.EventDispatchChain;
import javafx.event.EventTarget;
import org.junit.Test;

public class EventsTest {
    private static final int ROUNDS = Integer.getInteger("rounds");
    private static final int DEPTH = 10;
    private int calls;

    private final class Node implements EventTarget {
        final EventHandlerManager handlers = new EventHandlerManager(this);
        final Node parent;

        Node(int ancestors) {
            parent = ancestors == 0 ? null : new Node(ancestors - 1);
            handlers.addEventFilter(Event.ANY, event -> calls++);
            handlers.addEventHandler(ActionEvent.ACTION, event -> calls++);
        }

        @Override
        public EventDispatchChain buildEventDispatchChain(EventDispatchChain tail) {
            return parent == null ? tail.prepend(handlers) : parent.buildEventDispatchChain(tail.prepend(handlers));
        }
    }

    private void fireAt(Node target, int callsEach) {
        for (int i = 0; i < ROUNDS; i++)
            Event.fireEvent(target, new ActionEvent());
        assertEquals(ROUNDS * callsEach, calls);
    }

    @Test
    public void anEventGoesDownAndUp() {
        fireAt(new Node(DEPTH - 1), 2 * DEPTH);
        System.out.println("handler calls: " + calls);
    }

    @Test
    public void aConsumedEventDoesNotGoUp() {
        Node leaf = new Node(DEPTH - 1);
        leaf.handlers.addEventHandler(ActionEvent.ACTION, Event::consume);
        fireAt(leaf, DEPTH + 1);
    }
}
