package npy

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lanesort/lanesort/internal/files/stream"
)

// A Kind is the letter by which NumPy knows a family of types.
type Kind byte

// The kinds that can be sorted.
const (
	Signed    Kind = 'i'
	Unsigned  Kind = 'u'
	Float     Kind = 'f'
	Bool      Kind = 'b'
	Datetime  Kind = 'M'
	Timedelta Kind = 'm'
	Bytes     Kind = 'S'
	Unicode   Kind = 'U'
)

// A Dtype is the type of an element, or of a field of one.
type Dtype struct {
	Kind      Kind
	Size      int // in bytes
	BigEndian bool
	Unit      string // of a time, such as [ns]
}

// HostIsBigEndian reports the byte order of this machine.
var HostIsBigEndian = binary.NativeEndian.Uint16([]byte{0, 1}) == 1

// otherNames are spellings that NumPy reads, though it does not write them. C's long
// is left out, since its size depends on the writer's system.
var otherNames = map[string]string{
	"?": "b1", "b": "i1", "B": "u1", "h": "i2", "H": "u2", "i": "i4", "I": "u4", "q": "i8", "Q": "u8",
	"e": "f2", "f": "f4", "d": "f8", "half": "f2", "single": "f4", "double": "f8", "float": "f8", "bool": "b1",
	"int8": "i1", "int16": "i2", "int32": "i4", "int64": "i8", "uint8": "u1", "uint16": "u2", "uint32": "u4", "uint64": "u8",
	"float16": "f2", "float32": "f4", "float64": "f8", "datetime64": "M8", "timedelta64": "m8",
}

var (
	dtypeParts = regexp.MustCompile(`^([<>|=]?)([?\w]+)(\[\w+\])?$`)
	sizedKind  = regexp.MustCompile(`^([iufbMmSUVc])(\d{1,8})$`)
)

func parseDtype(descr string) (Dtype, error) {
	if parts := dtypeParts.FindStringSubmatch(descr); parts != nil {
		name := parts[2]
		if usual, ok := otherNames[name]; ok {
			name = usual
		}
		if sized := sizedKind.FindStringSubmatch(name); sized != nil {
			d := Dtype{Kind: Kind(name[0]), BigEndian: parts[1] == ">" || parts[1] != "<" && HostIsBigEndian, Unit: parts[3]}
			d.Size, _ = strconv.Atoi(sized[2])
			if d.Kind == Unicode {
				d.Size *= 4
			}
			return d, nil
		}
	}
	return Dtype{}, Unsupported(descr)
}

// Unsupported returns the error for a dtype whose values cannot be sorted.
func Unsupported(descr string) error {
	return fmt.Errorf("unsupported dtype %s: want integers, floats of up to 64 bits, bools or times", stream.Quote(descr))
}

// IsNumber reports whether d is a number of up to 64 bits, as bools and times are.
func (d Dtype) IsNumber() bool {
	switch d.Kind {
	case Signed, Unsigned:
		return d.Size <= 8 && bits.OnesCount(uint(d.Size)) == 1
	case Float:
		return d.Size == 2 || d.Size == 4 || d.Size == 8
	case Bool:
		return d.Size == 1
	default:
		return d.IsTime() && d.Size == 8
	}
}

// IsTime reports whether d is a datetime64 or a timedelta64.
func (d Dtype) IsTime() bool { return d.Kind == Datetime || d.Kind == Timedelta }

// Descr returns d as a header spells it.
func (d Dtype) Descr() string {
	byteOrder, size := '<', d.Size
	if d.Size == 1 || d.Kind == Bytes {
		byteOrder = '|'
	} else if d.BigEndian {
		byteOrder = '>'
	}
	if d.Kind == Unicode {
		size /= 4
	}
	return fmt.Sprintf("%c%c%d%s", byteOrder, d.Kind, size, d.Unit)
}

var kindNames = map[Kind]string{Signed: "int", Unsigned: "uint", Float: "float", Datetime: "datetime", Timedelta: "timedelta"}

// String returns the name of a number's type, or else its Descr.
func (d Dtype) String() string {
	switch {
	case !d.IsNumber():
		return strings.TrimLeft(d.Descr(), "<>|")
	case d.Kind == Bool:
		return "bool"
	default:
		return fmt.Sprint(kindNames[d.Kind], 8*d.Size, d.Unit)
	}
}

func (d Dtype) makeLittleEndian(values []byte) {
	switch {
	case !d.BigEndian || d.Kind == Bytes || d.Kind == 'V' || d.Size == 0:
	case d.Kind == Unicode:
		SwapBytes(values, 4)
	case d.Kind == 'c': // a complex number is two floats
		SwapBytes(values, max(d.Size/2, 1))
	default:
		SwapBytes(values, d.Size)
	}
}

// SwapBytes changes the byte order of values of the given size.
func SwapBytes(values []byte, size int) {
	for value := range slices.Chunk(values, size) {
		slices.Reverse(value)
	}
}

// The layout of a float16, and how its fields differ from a float32's.
const (
	halfSign     = 0x8000
	halfInfinity = 0x7c00
	halfNormal   = 0x0400 // the least that is not subnormal
	halfUnit     = 0x1p-24

	fractionShift = 23 - 10
	biasGap       = (127 - 15) << 23
	infinity32    = 0xff << 23
)

// Widen returns the bits of the float32 that equals a float16. A NaN keeps its payload.
func Widen(half uint16) uint32 {
	sign, size := uint32(half&halfSign)<<16, uint32(half&^halfSign)
	switch {
	case size >= halfInfinity:
		return sign | infinity32 | size<<fractionShift
	case size >= halfNormal:
		return sign | (size<<fractionShift + biasGap)
	default:
		return sign | math.Float32bits(float32(size)*halfUnit)
	}
}

// Narrow is the inverse of Widen.
func Narrow(single uint32) uint16 {
	sign, size := uint16(single>>16)&halfSign, single&^(halfSign<<16)
	switch {
	case size >= infinity32:
		return sign | uint16(size>>fractionShift)&^halfSign
	case size >= biasGap+halfNormal<<fractionShift:
		return sign | uint16((size-biasGap)>>fractionShift)
	default:
		return sign | uint16(math.Float32frombits(size)/halfUnit)
	}
}
