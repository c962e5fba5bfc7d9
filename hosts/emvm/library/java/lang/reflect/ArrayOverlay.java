package java.lang.reflect;

/** The methods of Array that HotSpot has in C++. An element is set only from its own type. */
final class ArrayOverlay {
    public static Object get(Object array, int index) {
        Array.getLength(array);
        return switch (array.getClass().getName()) {
            case "[Z" -> Boolean.valueOf(((boolean[]) array)[index]);
            case "[B" -> Byte.valueOf(((byte[]) array)[index]);
            case "[C" -> Character.valueOf(((char[]) array)[index]);
            case "[S" -> Short.valueOf(((short[]) array)[index]);
            case "[I" -> Integer.valueOf(((int[]) array)[index]);
            case "[J" -> Long.valueOf(((long[]) array)[index]);
            case "[F" -> Float.valueOf(((float[]) array)[index]);
            case "[D" -> Double.valueOf(((double[]) array)[index]);
            default -> ((Object[]) array)[index];
        };
    }

    public static void set(Object array, int index, Object element) {
        Array.getLength(array);
        try {
            switch (array.getClass().getName()) {
                case "[Z" -> ((boolean[]) array)[index] = (Boolean) element;
                case "[B" -> ((byte[]) array)[index] = (Byte) element;
                case "[C" -> ((char[]) array)[index] = (Character) element;
                case "[S" -> ((short[]) array)[index] = (Short) element;
                case "[I" -> ((int[]) array)[index] = (Integer) element;
                case "[J" -> ((long[]) array)[index] = (Long) element;
                case "[F" -> ((float[]) array)[index] = (Float) element;
                case "[D" -> ((double[]) array)[index] = (Double) element;
                default -> ((Object[]) array)[index] = element;
            }
        } catch (ClassCastException | ArrayStoreException e) {
            throw new IllegalArgumentException("array element type mismatch");
        }
    }

    public static Object multiNewArray(Class<?> leaf, int[] lengths) {
        if (lengths.length == 0) {
            throw new IllegalArgumentException("Empty dimensions array.");
        }
        return make(leaf, lengths, 0);
    }

    private static Object make(Class<?> leaf, int[] lengths, int level) {
        Class<?> element = leaf;
        for (int i = level + 1; i < lengths.length; i++) {
            element = element.arrayType();
        }
        Object array = Array.newInstance(element, lengths[level]);
        for (int i = 0; element != leaf && i < lengths[level]; i++) {
            ((Object[]) array)[i] = make(leaf, lengths, level + 1);
        }
        return array;
    }
}
