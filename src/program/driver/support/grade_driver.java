import java.lang.reflect.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

// Calls a method with the JSON arguments on standard input, and prints its result.
// Common class names are written with their package, since a student may have a List of their own.
@SuppressWarnings({"unchecked", "rawtypes"})
final class grade_driver {
    private static final boolean IS_CLASS = /*is class*/ false;
    private static final String[] NAMES = {/*names*/};
    private static final boolean[] LACK_RESULTS = {/*lack results*/};
    // A linked list or a tree with a cycle is cut off at this many nodes.
    private static final int MAX_NODES = 1000000;
    private static String input;
    private static int next;

    private grade_driver() {}

    public static void main(String[] args) throws Throwable {
        java.io.ByteArrayOutputStream bytes = new java.io.ByteArrayOutputStream();
        byte[] block = new byte[1 << 16];
        for (int count; (count = System.in.read(block)) > 0; ) bytes.write(block, 0, count);
        input = new String(bytes.toByteArray(), StandardCharsets.UTF_8);
        java.io.PrintStream out = System.out;
        Object[] values = (Object[]) parse();
        Class<?> owner = Class.forName("{class}");
        StringBuilder result = new StringBuilder("\n\u001ereturned ");
        try {
            if (IS_CLASS) callAll(owner, values, result);
            else call(owner, null, 0, values, result);
        } catch (InvocationTargetException failure) {
            StackTraceElement[] frames = failure.getCause().getStackTrace();
            int own = 0;
            while (own < frames.length && !frames[own].getClassName().contains(".reflect.")) own++;
            failure.getCause().setStackTrace(Arrays.copyOf(frames, own));
            throw failure.getCause();
        }
        System.out.flush();
        out.write(result.append('\n').toString().getBytes(StandardCharsets.UTF_8));
        out.flush();
    }

    private static void callAll(Class<?> owner, Object[] calls, StringBuilder result) throws ReflectiveOperationException {
        Object[] first = (Object[]) calls[0];
        Object instance = ((Constructor<?>) choose(owner.getDeclaredConstructors(), owner.getName(), first)).newInstance(first);
        result.append("[null");
        for (int at = 1; at < calls.length; at++) {
            Object[] call = (Object[]) calls[at];
            call(owner, instance, ((Long) call[0]).intValue(), (Object[]) call[1], result.append(", "));
        }
        result.append(']');
    }

    private static void call(Class<?> owner, Object instance, int index, Object[] values, StringBuilder result)
            throws ReflectiveOperationException {
        Method method = (Method) choose(owner.getDeclaredMethods(), NAMES[index], values);
        boolean needsInstance = instance == null && !Modifier.isStatic(method.getModifiers());
        Object returned = method.invoke(needsInstance ? create(owner) : instance, values);
        write(!LACK_RESULTS[index] ? returned : IS_CLASS ? null : values[0], result);
    }

    // Finds the method or the constructor that takes these values, and converts them in place.
    private static Executable choose(Executable[] all, String name, Object[] values) throws ReflectiveOperationException {
        Executable chosen = null;
        Object[] arguments = values;
        for (Executable candidate : all) {
            if (!candidate.getName().equals(name) || candidate.getParameterCount() != values.length) continue;
            // Of two overloads that take these values, the more visible one is meant.
            if (chosen != null && rank(chosen).compareTo(rank(candidate)) > 0) continue;
            try {
                Object[] converted = new Object[values.length];
                for (int at = 0; at < values.length; at++) converted[at] = convert(values[at], candidate.getGenericParameterTypes()[at]);
                chosen = candidate;
                arguments = converted;
            } catch (ClassCastException | IllegalArgumentException otherTypes) {
                continue;
            }
        }
        if (chosen == null) throw new NoSuchMethodException("no ".concat(name).concat(" takes these arguments"));
        System.arraycopy(arguments, 0, values, 0, values.length);
        chosen.setAccessible(true);
        return chosen;
    }

    private static String rank(Executable method) {
        return (Modifier.isPublic(method.getModifiers()) ? "2" : Modifier.isPrivate(method.getModifiers()) ? "0" : "1").concat(method.toString());
    }

    private static Object create(Class<?> type) throws ReflectiveOperationException {
        Constructor<?> constructor = type.getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }

    private static Object parse() {
        while (" \n,".indexOf(input.charAt(next)) >= 0) next++;
        char first = input.charAt(next++);
        if (first == '[') {
            java.util.List<Object> items = new java.util.ArrayList<>();
            while (input.charAt(next) != ']') items.add(parse());
            next++;
            return items.toArray();
        } else if (first == '"') {
            StringBuilder text = new StringBuilder();
            for (char it; (it = input.charAt(next++)) != '"'; text.append(it)) {
                if (it != '\\') continue;
                it = input.charAt(next++);
                if (it == 'u') it = (char) Integer.parseInt(input.substring(next, next += 4), 16);
                else if ("bfnrt".indexOf(it) >= 0) it = "\b\f\n\r\t".charAt("bfnrt".indexOf(it));
            }
            return text.toString();
        }
        int start = next - 1;
        while (",]".indexOf(input.charAt(next)) < 0) next++;
        String word = input.substring(start, next);
        if (first == 'n') return null;
        if (first == 't' || first == 'f') return first == 't';
        return word.indexOf('.') >= 0 || word.indexOf('e') >= 0 ? (Object) Double.valueOf(word) : (Object) Long.valueOf(word);
    }

    private static Object convert(Object value, java.lang.reflect.Type type) throws ReflectiveOperationException {
        if (type instanceof ParameterizedType && ((ParameterizedType) type).getRawType() == java.util.Optional.class) {
            return java.util.Optional.ofNullable(convert(value, ((ParameterizedType) type).getActualTypeArguments()[0]));
        }
        if (type == OptionalInt.class) return value == null ? OptionalInt.empty() : OptionalInt.of(((Long) value).intValue());
        if (type == OptionalLong.class) return value == null ? OptionalLong.empty() : OptionalLong.of((Long) value);
        if (type == OptionalDouble.class) return value == null ? OptionalDouble.empty() : OptionalDouble.of(((Number) value).doubleValue());
        if (value == null) return null;
        Object plain = type instanceof ParameterizedType ? ((ParameterizedType) type).getRawType() : type;
        if (plain instanceof Class && linksOf((Class) plain).length > 0) return link((Object[]) value, (Class) plain);
        if (type instanceof ParameterizedType || type instanceof Class && Iterable.class.isAssignableFrom((Class) type)) {
            Class<?> raw = (Class) (type instanceof Class ? type : ((ParameterizedType) type).getRawType());
            java.lang.reflect.Type item = type instanceof Class ? Object.class : ((ParameterizedType) type).getActualTypeArguments()[0];
            Collection items = !raw.isInterface() ? (Collection) raw.getConstructor().newInstance()
                : raw.isAssignableFrom(java.util.ArrayList.class) ? new java.util.ArrayList()
                : raw == java.util.Set.class ? new LinkedHashSet() : new java.util.LinkedList();
            for (Object it : (Object[]) value) items.add(convert(it, item));
            return items;
        }
        Class<?> wanted = type instanceof Class ? (Class) type : Object.class;
        if (wanted == char[].class) return value instanceof String ? ((String) value).toCharArray() : array(value, char.class);
        if (wanted.isArray()) return array(value, wanted.getComponentType());
        if (wanted == int.class || wanted == Integer.class) return ((Long) value).intValue();
        if (wanted == long.class || wanted == Long.class) return Long.class.cast(value);
        if (wanted == short.class || wanted == Short.class) return ((Long) value).shortValue();
        if (wanted == double.class || wanted == Double.class) return ((Number) value).doubleValue();
        if (wanted == float.class || wanted == Float.class) return ((Number) value).floatValue();
        if (wanted == boolean.class) return Boolean.class.cast(value);
        if (wanted == char.class || wanted == Character.class) return ((String) value).charAt(0);
        boolean isSmall = value instanceof Long && ((Long) value).intValue() == (Long) value;
        return wanted == Object.class && isSmall ? (Object) ((Long) value).intValue() : wanted.cast(value);
    }

    private static Object array(Object value, Class<?> item) throws ReflectiveOperationException {
        Object[] items = (Object[]) value;
        Object array = java.lang.reflect.Array.newInstance(item, items.length);
        for (int at = 0; at < items.length; at++) java.lang.reflect.Array.set(array, at, convert(items[at], item));
        return array;
    }

    // The names of a node's fields that lead to other nodes. A class that is no node has none.
    private static String[] linksOf(Class<?> type) {
        String name = type.getName();
        return name.endsWith("ListNode") ? new String[] {"next"} : name.endsWith("TreeNode") ? new String[] {"left", "right"} : new String[0];
    }

    private static Field field(Class<?> type, String name) throws NoSuchFieldException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    // A program's own constructor may take the value alone, the links too, or nothing.
    private static Object newNode(Class<?> type, Object value) throws ReflectiveOperationException {
        Constructor<?> shortest = null;
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (shortest == null || constructor.getParameterCount() < shortest.getParameterCount()) shortest = constructor;
        }
        Class<?>[] types = shortest.getParameterTypes();
        Object[] arguments = new Object[types.length];
        for (int at = 0; at < types.length; at++) {
            if (types[at] == type.getEnclosingClass()) arguments[at] = create(types[at]);
            else if (types[at] != type) arguments[at] = convert(value, types[at]);
        }
        shortest.setAccessible(true);
        Object node = shortest.newInstance(arguments);
        field(type, "val").set(node, convert(value, field(type, "val").getType()));
        return node;
    }

    // Makes a linked list or a tree of its values, given level by level.
    private static Object link(Object[] values, Class<?> type) throws ReflectiveOperationException {
        Object[] places = new Object[values.length + 1];
        for (int at = 0; at < values.length; at++) {
            if (values[at] != null) places[at] = newNode(type, values[at]);
        }
        int child = 1;
        for (Object node : places) {
            if (node == null) continue;
            for (String name : linksOf(type)) field(type, name).set(node, places[Math.min(child++, values.length)]);
        }
        return places[0];
    }

    private static Object[] unlink(Object first) throws ReflectiveOperationException {
        Class<?> type = first.getClass();
        java.util.List<Object> places = new java.util.ArrayList<>(Collections.singleton(first));
        int end = 0;
        for (int at = 0; at < places.size() && at < MAX_NODES; at++) {
            Object node = places.get(at);
            if (node == null) continue;
            for (String name : linksOf(type)) places.add(field(type, name).get(node));
            places.set(at, field(type, "val").get(node));
            end = at + 1;
        }
        return places.subList(0, end).toArray();
    }

    private static void write(Object value, StringBuilder out) throws ReflectiveOperationException {
        if (value instanceof java.util.Optional) value = ((java.util.Optional) value).orElse(null);
        if (value instanceof OptionalInt) value = ((OptionalInt) value).isPresent() ? (Object) ((OptionalInt) value).getAsInt() : null;
        if (value instanceof OptionalLong) value = ((OptionalLong) value).isPresent() ? (Object) ((OptionalLong) value).getAsLong() : null;
        if (value instanceof OptionalDouble) value = ((OptionalDouble) value).isPresent() ? (Object) ((OptionalDouble) value).getAsDouble() : null;
        if (value != null && linksOf(value.getClass()).length > 0) value = unlink(value);
        if (value instanceof Collection) value = ((Collection) value).toArray();
        if (value instanceof CharSequence || value instanceof Character) {
            out.append('"');
            for (char it : value.toString().toCharArray()) {
                if (it == '"' || it == '\\') out.append('\\').append(it);
                else if (it < ' ') out.append(String.format("\\u%04x", (int) it));
                else out.append(it);
            }
            out.append('"');
        } else if (value != null && value.getClass().isArray()) {
            out.append('[');
            for (int at = 0; at < java.lang.reflect.Array.getLength(value); at++) {
                write(java.lang.reflect.Array.get(value, at), out.append(at > 0 ? ", " : ""));
            }
            out.append(']');
        } else {
            out.append(String.valueOf(value).replace('\n', ' '));
        }
    }
}
