package keyfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npy"

	"github.com/lanesort/lanesort/internal/files/sheet"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// holds returns a check that a file holds exactly these keys, bit for bit.
func holds[K order.Key](want ...K) func(*testing.T, *File) {
	return func(t *testing.T, f *File) {
		t.Helper()
		if f.Type != TypeOf[K]() {
			t.Fatalf("type is %v, want %v", f.Type, TypeOf[K]())
		}
		got, err := Read[K](f, 0, f.Len)
		if err != nil || !bytes.Equal(raw.Bytes(got), raw.Bytes(want)) {
			t.Errorf("read %v, %v; want %v", got, err, want)
		}
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("error is %v, want %q in it", err, want)
	}
}

func mustOpen(t *testing.T, path string, typ Type) *File {
	t.Helper()
	f, err := Open(path, Options{Type: typ})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { f.Close() })
	return f
}

func encode[K order.Key](format stream.Format, keys []K) string {
	numbers := New(Options{Type: TypeOf[K]()}, sheet.Options{})
	batch := numbers.NewBatch()
	SetSorted(batch, keys, nil)
	return string(numbers.Heading(format, int64(len(keys)))) + string(numbers.Print(format, new([]byte), batch, 0, len(keys)))
}

const npyMagic = stream.NPYMagic

func npyWith(dict, data string) string {
	return npyMagic + "\x01\x00" + string(binary.LittleEndian.AppendUint16(nil, uint16(len(dict)))) + dict + data
}

func npyOf(descr, shape, data string) string {
	return npyWith(fmt.Sprintf("{'descr': %s, 'fortran_order': False, 'shape': %s, }\n", descr, shape), data)
}

func TestRoundTrip(t *testing.T) {
	for _, test := range []func(*testing.T){
		roundTrip[int8], roundTrip[int16], roundTrip[int32], roundTrip[int64],
		roundTrip[uint8], roundTrip[uint16], roundTrip[uint32], roundTrip[uint64],
		roundTrip[float32], roundTrip[float64],
	} {
		test(t)
	}
}

func roundTrip[K order.Key](t *testing.T) {
	typ := TypeOf[K]()
	keys := make([]K, 5000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(raw.Bytes(keys))
	keys = slices.DeleteFunc(keys, func(key K) bool { return math.IsNaN(float64(key)) })

	for name, format := range map[string]stream.Format{"keys.txt": stream.Text, "keys.bin": stream.Raw, "keys.NPY": stream.NPY} {
		t.Run(typ.String()+"/"+name, func(t *testing.T) {
			f := mustOpen(t, fileWith(t, name, encode(format, keys)), typ)
			holds(keys...)(t, f)
			if part, err := Read[K](f, 7, 3); err != nil || !slices.Equal(part, keys[7:10]) {
				t.Errorf("keys 7 to 9 are %v, %v; want %v", part, err, keys[7:10])
			}
		})
	}
	if typ.size == 8 {
		t.Run(typ.String()+"/inferred", func(t *testing.T) {
			holds(keys...)(t, mustOpen(t, fileWith(t, "keys", encode(stream.Text, keys)), Type{}))
		})
	}
	t.Run(typ.String()+"/big-endian", func(t *testing.T) {
		data, err := binary.Append(nil, binary.BigEndian, keys)
		if err != nil {
			t.Fatal(err)
		}
		content := npyOf(fmt.Sprintf("'>%c%d'", typ.kind, typ.size), fmt.Sprintf("(%d,)", len(keys)), string(data))
		holds(keys...)(t, mustOpen(t, fileWith(t, "keys.npy", content), Type{}))
	})
	t.Run(typ.String()+"/npyio", func(t *testing.T) {
		var got []K
		if err := npy.Read(strings.NewReader(encode(stream.NPY, keys)), &got); err != nil || !slices.Equal(got, keys) {
			t.Errorf("npyio reads other keys than were written (error: %v)", err)
		}
		var theirs strings.Builder
		if err := npy.Write(&theirs, keys); err != nil {
			t.Fatal(err)
		}
		holds(keys...)(t, mustOpen(t, fileWith(t, "keys.npy", theirs.String()), Type{}))
	})
}

func TestNPYHeadersOfOtherWriters(t *testing.T) {
	const dict = `{"shape":(2L,),"fortran_order":True,"descr":"<i2"}`
	for _, content := range []string{
		npyOf("'int16'", "(2, 1)", "\x02\x00\xff\xff"),
		npyOf("'<h'", "(1, 2, 1)", "\x02\x00\xff\xff"),
		npyWith(dict, "\x02\x00\xff\xff"),
		npyMagic + "\x03\x00" + string(rune(len(dict))) + "\x00\x00\x00" + dict + "\x02\x00\xff\xff",
	} {
		holds[int16](2, -1)(t, mustOpen(t, fileWith(t, "keys.npy", content), Type{}))
	}
}

func TestBadBinaryIsRefused(t *testing.T) {
	tests := []struct {
		name, content string
		typ           Type
		want          string
	}{
		{"a.npy", "1\n2\n", Type{}, `a.npy": not a .npy file`},
		{"a.npy", npyMagic + "\x04\x00", Type{}, "unsupported .npy version 4"},
		{"a.npy", npyMagic + "\x02\x00\xff\xff\xff\xff", Type{}, "claims to be 4294967295 bytes long"},
		{"a.npy", npyWith("{}", ""), Type{}, "lacks a dtype or a shape"},
		{"a.npy", npyOf("'<f16'", "(0,)", ""), Type{}, `unsupported dtype "<f16"`},
		{"a.npy", npyOf("'|O'", "(0,)", ""), Type{}, `unsupported dtype "|O"`},
		{"a.parquet", "1\n", Type{}, "the format .parquet is not supported"},
		{"a.npy", npyOf("'<c16'", "(0,)", ""), Type{}, `unsupported dtype "<c16"`},
		{"a.npy", npyOf("[('x', '<i4')]", "(0,)", ""), Type{}, "structured dtype: name a field to sort by with --by"},
		{"a.npy", npyOf("'|u1'", "(2, 2)", "abcd"), Type{}, "its shape is (2, 2): give the number of a column"},
		{"a.npy", npyOf("'|u1'", "()", "a"), Type{}, `unsupported shape "()"`},
		{"a.npy", npyOf("'|u1'", "(-1,)", "a"), Type{}, "unsupported shape"},
		{"a.npy", npyOf("'<u8'", "(2305843009213693952,)", ""), Type{}, "claims 2305843009213693952 keys, but the file holds 0"},
		{"a.npy", npyOf("'<u8'", "(99999999999999999999,)", ""), Type{}, "larger than any file"},
		{"a.npy", npyOf("'|u1'", "(1,)", "abc"), Type{}, "2 more bytes follow"},
		{"a.npy", npyOf("'|u1'", "(1,)", "a"), TypeOf[int8](), "holds uint8, but --type says int8"},
		{"a.bin", "abcd", Type{}, "give --type"},
		{"a.bin", "abcde", TypeOf[int32](), "5 bytes are not a multiple of 4"},
	}
	for _, test := range tests {
		_, err := Open(fileWith(t, test.name, test.content), Options{Type: test.typ})
		wantError(t, err, test.want)
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	whole := encode(stream.NPY, []int32{1, 2, 3})
	for n := range len(whole) {
		_, err := Open(fileWith(t, "keys.npy", whole[:n]), Options{})
		wantError(t, err, "truncated")
	}

	path := fileWith(t, "keys.npy", whole)
	f := mustOpen(t, path, Type{})
	if err := os.Truncate(path, int64(len(whole)-1)); err != nil {
		t.Fatal(err)
	}
	_, err := Read[int32](f, 0, f.Len)
	wantError(t, err, "truncated while it was being read")
}
