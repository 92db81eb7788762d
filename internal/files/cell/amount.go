package cell

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/currency"

	"github.com/lanesort/lanesort/internal/files/decimal"
	"github.com/lanesort/lanesort/internal/machine/raw"
)

// readPlain is the fast path for a number as programs write it.
func (r *Reader) readPlain(text []byte) (traits Traits) {
	hasPoint, ok := decimal.SplitInto(&r.Number, text)
	if !ok {
		return 0
	}
	if r.Number.IsZero() {
		traits = Zero
	}
	switch {
	case !hasPoint:
		return traits | Bare | Unmarked
	case !mayBeGrouped(text):
		return traits | Bare | DecimalPoint
	case r.DecimalComma: // the point parts thousands
		return 0
	default:
		return Bare | EitherPoint
	}
}

// mayBeGrouped reports whether the point of a plain number may part thousands, as in 1.234.
func mayBeGrouped(text []byte) bool {
	point := len(text) - len(".000")
	if point < 0 || text[point] != '.' {
		return false
	}
	_, whole := decimal.CutSign(text[:point])
	return isFirstGroup(whole) && startsLike(text[point:], ".000")
}

const (
	spaces     = " \u00a0\u202f\u2009"
	minuses    = "-\u2212\u2013(" // with an accountant's bracket
	signs      = "+" + minuses + spaces
	groupMarks = ",.'\u2019" + spaces
)

// readAmount reads a number with what people write around and inside it.
func (r *Reader) readAmount(text []byte) Traits {
	start := slices.IndexFunc(text, isDigit)
	if start > 0 && text[start-1] == '.' && (start == 1 || !isLetter(text[start-2])) {
		start--
	}
	before := text[:start]
	prefix := bytes.Trim(before, signs)
	if len(prefix) > 0 && (!isCurrency(prefix) || isLetter(prefix[len(prefix)-1]) && before[start-1] == '-') {
		return 0 // the latter is a label such as PHP-12
	}
	if r.readDuration(text) {
		return Measure
	}
	digits, after := cutNumeral(text[start:])
	after, isNegative, ok := cutSigns(before, after)
	marks := r.readNumeral(digits, bytes.ContainsAny(prefix, "$£¥₹"))
	if !ok || marks == 0 {
		return 0
	}
	r.Number.Negative = isNegative
	class := r.readUnit(prefix, after)
	if class == 0 {
		return 0
	}
	if class == Size && string(r.Unit) == "B" && marks != Unmarked { // 1.2B is no number of bytes
		class = Code
	}
	return class | marks
}

var durationUnit = []byte("h, m and s")

func (r *Reader) readDuration(text []byte) bool {
	if last := text[len(text)-1]; last != 'h' && last != 'm' && last != 's' {
		return false
	}
	d, err := time.ParseDuration(strings.Replace(strings.Replace(raw.String(text), "h ", "h", 1), "m ", "m", 1)) // as in 1h 5m
	r.buffer = strconv.AppendInt(r.buffer[:0], int64(d), 10)
	r.Number, _ = decimal.Split(r.buffer)
	r.Number.Exponent -= 9 // from nanoseconds to seconds
	r.Unit = durationUnit
	return err == nil
}

// cutNumeral parts text after its first digits, the marks among them and any exponent.
func cutNumeral(text []byte) (numeral, rest []byte) {
	for _, rest = decimal.CutDigits(text); len(rest) > 1; {
		mark, size := utf8.DecodeRune(rest)
		if isExponent := mark == 'e' || mark == 'E'; isExponent && (rest[1] == '+' || rest[1] == '-') {
			size++
		} else if !isExponent && !strings.ContainsRune(groupMarks, mark) {
			break
		}
		more, after := decimal.CutDigits(rest[size:])
		if len(more) == 0 {
			break
		}
		rest = after
	}
	return text[:len(text)-len(rest)], rest
}

// cutSigns finds the sign in what stands before and after some digits, and returns the
// latter without it.
func cutSigns(before, after []byte) (rest []byte, isNegative, ok bool) {
	count := 0
	for _, c := range raw.String(before) {
		if strings.ContainsRune(minuses, c) {
			count++
		}
	}
	if bytes.IndexByte(before, '(') >= 0 {
		inside, outside, isClosed := bytes.Cut(after, []byte(")"))
		return slices.Concat(inside, outside), true, isClosed && count == 1
	}
	after, trails := bytes.CutSuffix(after, []byte("-"))
	return after, trails || count > 0, count == 0 || count == 1 && !trails
}

// readNumeral reads digits with marks among them, and returns what those are. Where a
// point is customary, 1,234 has one reading.
func (r *Reader) readNumeral(digits []byte, isPointCustomary bool) (marks Traits) {
	usual, other := byte('.'), byte(',')
	if r.DecimalComma {
		usual, other = other, usual
	}
	fitsOther, fitsUsual := r.readWith(other, digits), r.readWith(usual, digits)
	if fitsOther && !fitsUsual {
		r.readWith(other, digits)
	}
	hasPoint, hasComma := bytes.IndexByte(digits, '.') >= 0, bytes.IndexByte(digits, ',') >= 0
	switch {
	case !fitsUsual && !fitsOther:
		return 0
	case fitsUsual != fitsOther && fitsUsual == r.DecimalComma:
		return DecimalComma
	case fitsUsual != fitsOther, hasComma && isPointCustomary:
		return DecimalPoint
	case hasComma:
		return EitherComma
	case hasPoint:
		return EitherPoint
	default:
		return Unmarked
	}
}

// readWith reads digits that have the given decimal mark, if their other marks part thousands.
func (r *Reader) readWith(point byte, digits []byte) (ok bool) {
	whole, fraction, hasPoint := bytes.Cut(digits, []byte{point})
	group, rest := decimal.CutDigits(whole)
	r.buffer = append(r.buffer[:0], group...)
	if mark, size := utf8.DecodeRune(rest); strings.ContainsRune(groupMarks, mark) {
		for ok = isFirstGroup(group); ok && len(rest) > 0; {
			next, _ := utf8.DecodeRune(rest)
			group, rest = decimal.CutDigits(rest[min(size, len(rest)):])
			isIndian := mark == ',' && len(group) == 2 && len(rest) > 0 // as in 12,34,567
			ok = next == mark && (len(group) == 3 || isIndian)
			r.buffer = append(r.buffer, group...)
		}
		if !ok {
			return false
		}
	}
	r.buffer = append(r.buffer, rest...)
	if hasPoint {
		r.buffer = append(append(r.buffer, '.'), fraction...)
	}
	r.Number, ok = decimal.Split(r.buffer)
	return ok
}

// isFirstGroup reports whether a mark between thousands may follow some digits.
func isFirstGroup(digits []byte) bool {
	return len(digits) >= 1 && len(digits) <= 3 && digits[0] != '0'
}

// moneyScales are the powers of ten that may follow an amount of money.
var moneyScales = map[string]int{
	"": 0, "k": 3, "K": 3, "thousand": 3, "Thousand": 3,
	"m": 6, "M": 6, "MM": 6, "mn": 6, "Mn": 6, "million": 6, "Million": 6,
	"b": 9, "B": 9, "G": 9, "bn": 9, "Bn": 9, "billion": 9, "Billion": 9,
	"T": 12, "tn": 12, "Tn": 12, "trillion": 12, "Trillion": 12,
}

// readUnit takes the currency before a number and the text after it. It scales the number,
// and returns what sort of amount that is.
func (r *Reader) readUnit(prefix, after []byte) Traits {
	r.Unit = trimSpaces(after)
	isSpaced := len(r.Unit) < len(after)
	word, rest := span(r.Unit, isLetter)
	scale, isScale := moneyScales[string(word)]
	if isScale && len(prefix) == 0 && isCurrency(trimSpaces(rest)) { // as in 5M €
		prefix, rest = trimSpaces(rest), nil
	}
	switch isScale = isScale && len(rest) == 0; {
	case isScale && len(prefix) > 0:
		r.Unit = prefix
		r.Number.Exponent += scale
		return Money
	case isScale && (len(word) == 0 || len(word) > len("bn")): // a whole word is no other unit
		r.Number.Exponent += scale
		return Bare
	case isSpaced && isLongUnit(r.Unit) && len(prefix) == 0:
		return Code
	case bytes.ContainsFunc(r.Unit, isNotOfUnit):
		return 0
	case len(prefix) > 0:
		r.Unit = slices.Concat(prefix, r.Unit) // as in $5/hr
		return Measure
	case isCurrency(r.Unit):
		return Money
	case r.readSize(isSpaced):
		return Size
	case isSpaced || !isLetter(r.Unit[0]):
		if len(r.Unit) > len("ms") {
			r.Unit = bytes.TrimSuffix(r.Unit, []byte("s")) // 1 day and 2 days have one unit
		}
		return Measure
	default:
		return Code
	}
}

func isNotOfUnit(c rune) bool {
	return !unicode.IsLetter(c) && !unicode.Is(unicode.Sc, c) && !strings.ContainsRune("%‰°/.²³", c)
}

// isLongUnit reports whether text is such as sq ft or µg/m3. A capital starts the name of a street.
func isLongUnit(text []byte) bool {
	first, _ := utf8.DecodeRune(text)
	rest := bytes.TrimRight(text, "23") // a power
	return unicode.IsLower(first) && bytes.ContainsFunc(text, isNotOfUnit) &&
		!bytes.ContainsFunc(rest, func(c rune) bool { return c != ' ' && isNotOfUnit(c) }) && !bytes.HasSuffix(rest, []byte(" "))
}

// isCurrency reports whether text is such as €, US$, CHF or kr.
func isCurrency(text []byte) bool {
	letters, rest := span(text, isUpper)
	if symbol, size := utf8.DecodeRune(rest); size == len(rest) && unicode.Is(unicode.Sc, symbol) {
		return len(letters) <= len("USD")
	}
	if len(rest) == 0 && len(letters) == len("USD") {
		_, err := currency.ParseISO(raw.String(letters))
		return err == nil
	}
	return slices.Contains([]string{"kr", "kr.", "Rs", "Rs."}, raw.String(text))
}

// readSize scales the number, if its unit is of bytes. K and Ki are 1024, as du and
// Kubernetes write them; k, kB and KB are 1000.
func (r *Reader) readSize(isSpaced bool) bool {
	unit := raw.String(r.Unit)
	power := 1 + strings.IndexByte("KMGTP", strings.ToUpper(unit[:1])[0])
	switch suffix := unit[1:]; {
	case unit == "B":
		return true
	case power == 0, isSpaced && suffix == "": // 5 K is a temperature
		return false
	case unit == "k", suffix == "B", suffix == "b":
		r.Number.Exponent += 3 * power
		return true
	case isUpper(unit[0]) && (suffix == "" || suffix == "i" || suffix == "iB"):
		x, err := strconv.ParseFloat(raw.String(r.buffer), 64)
		if r.Number.Negative {
			x = -x
		}
		r.buffer = strconv.AppendFloat(r.buffer[:0], math.Ldexp(x, 10*power), 'e', -1, 64)
		r.Number, _ = decimal.Split(r.buffer)
		return err == nil
	default:
		return false
	}
}
