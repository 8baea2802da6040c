import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class EdgesTest {
    @Test
    void noValues() {
        assertEquals(0, Counting.countAbove(0, new int[] {}));
    }

    @Test
    void anEqualValueIsNotAbove() {
        assertEquals(1, Counting.countAbove(2, new int[] {2, 3}));
    }
}
