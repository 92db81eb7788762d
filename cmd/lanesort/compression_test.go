package main

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

func gunzip(t *testing.T, packed []byte) string {
	t.Helper()
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	check(t, err)
	text, err := io.ReadAll(reader)
	check(t, err)
	return string(text)
}

func TestCompression(t *testing.T) {
	inDirWith(t, map[string]string{"in": "2\n1\n", "plain.gz": "this is only text\n"})
	for _, args := range []string{"in -o a.npy.zst", "a.npy.zst -o b.bin.bgz", "b.bin.bgz --type int64 -o c.gz --ranks 2"} {
		wantSuccess(t, run(t, "", self, strings.Fields("sort "+args)...), "", "2 int64 keys")
	}
	packed, err := os.ReadFile("c.gz")
	check(t, err)
	if text := gunzip(t, packed); text != "1\n2\n" {
		t.Errorf("c.gz holds %q", text)
	}
	wantSuccess(t, run(t, string(packed)+strings.Repeat("\x00", 512), self, "sort", "-r"), "2\n1\n", "2 int64 keys")
	wantFailure(t, run(t, string(packed)+"\x00more than zeros", self, "sort"), "gzip: invalid header")
	wantFailure(t, run(t, "", self, "sort", "plain.gz"), "gzip: invalid header")
}

func TestEveryCutOfACompressedFileIsRefused(t *testing.T) {
	var member bytes.Buffer
	w := gzip.NewWriter(&member)
	w.Name, w.Comment = "a.txt", "b"
	_, err := w.Write([]byte("2\n1\n"))
	check(t, errors.Join(err, w.Close()))
	encoder, err := zstd.NewWriter(nil)
	check(t, err)
	frame := string(encoder.EncodeAll([]byte("2\n1\n"), nil))
	const skippable = "\x5e\x2a\x4d\x18\x03\x00\x00\x00abc"
	wantSuccess(t, run(t, skippable+frame, self, "sort"), "1\n2\n", "2 int64 keys")

	for _, file := range [][3]string{{"in.gz", member.String(), member.String()}, {"in.zst", frame, frame}, {"in.zst", frame, skippable}} {
		name, first, whole := file[0], file[1], file[1]+file[2]
		for n := range len(whole) + 1 {
			inDirWith(t, map[string]string{name: whole[:n]})
			if got := run(t, "", self, "sort", name); (got.ExitCode == 0) != (n == len(first) || n == len(whole)) {
				t.Errorf("%s, cut to %d of %d bytes: got %+v", name, n, len(whole), got)
			}
		}
	}
}

func TestBGZFGivesTheSizeOfEachMember(t *testing.T) {
	inDirWith(t, map[string]string{"in.npy": npyOf(t, randomKeys(20_000))})
	wantSuccess(t, run(t, "", self, "sort", "in.npy", "-o", "out.bin.bgz"), "", "20000 uint64 keys")
	rest, err := os.ReadFile("out.bin.bgz")
	check(t, err)
	var lengths []int
	for len(rest) > 0 {
		size := int(binary.LittleEndian.Uint16(rest[16:])) + 1
		lengths, rest = append(lengths, len(gunzip(t, rest[:size]))), rest[size:]
	}
	if want := []int{0xff00, 0xff00, 8*20_000 - 2*0xff00, 0}; !slices.Equal(lengths, want) {
		t.Errorf("the members hold %d bytes, want %d", lengths, want)
	}
}
