import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class ExampleTest {
    @Test
    void oneIsAbove() {
        assertEquals(1, Counting.countAbove(2, new int[] {1, 3}));
    }
}
