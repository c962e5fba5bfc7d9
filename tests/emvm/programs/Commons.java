package programs;

import org.apache.commons.lang3.*;
import org.apache.commons.lang3.builder.*;
import org.apache.commons.lang3.math.*;
import org.apache.commons.lang3.time.*;
import org.apache.commons.lang3.tuple.*;

/** Text, arrays, numbers and dates from Apache Commons Lang. */
@SuppressWarnings("deprecation")
public class Commons {
    public static void main(String[] args) throws Exception {
        String text = "the quick brown fox jumps over the lazy dog";
        System.out.println(StringUtils.abbreviateMiddle(text, "...", 20) + StringUtils.center("é", 7, '*')
                + StringUtils.getLevenshteinDistance(text, StringUtils.reverseDelimited(text, ' '))
                + StringEscapeUtils.escapeHtml4("<café>") + StringUtils.stripAccents("naïve"));
        int[] numbers = ArrayUtils.insert(1, new int[] {5, 1, 9}, 7, 7);
        System.out.println(ArrayUtils.toString(ArrayUtils.removeAllOccurrences(numbers, 7)) + Triple.of(1, "b", 'c')
                + new HashCodeBuilder().append(numbers).append(text).toHashCode()
                + new ToStringBuilder(text, ToStringStyle.JSON_STYLE).append("numbers", numbers));
        Fraction sum = Fraction.ZERO;
        for (int i = 1; i < 15; i++) {
            sum = sum.add(Fraction.getFraction(1, i));
        }
        System.out.println(sum.toProperString() + " " + NumberUtils.createNumber("0x7fffffffff") + Range.between(3, 8));
        System.out.println(DurationFormatUtils.formatDurationWords(93_784_000, true, true)
                + DateFormatUtils.formatUTC(1_000_000_000_000L, " EEE d MMM yyyy HH:mm"));
    }
}
