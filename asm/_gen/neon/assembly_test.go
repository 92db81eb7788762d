package main

import (
	"encoding/binary"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/arch/arm64/arm64asm"
)

func generated(t *testing.T) string {
	source, err := os.ReadFile("../../neon_arm64.s")
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

func TestEveryWordIsWhatItsCommentSays(t *testing.T) {
	words := regexp.MustCompile(`WORD \$(\w+)(?: // (.*))?`).FindAllStringSubmatch(generated(t), -1)
	if len(words) == 0 {
		t.Fatal("the assembly has no WORD")
	}
	for _, match := range words {
		word, err := strconv.ParseUint(match[1], 0, 32)
		if err != nil {
			t.Fatal(err)
		}
		instruction, err := arm64asm.Decode(binary.LittleEndian.AppendUint32(nil, uint32(word)))
		if got := arm64asm.GNUSyntax(instruction); err != nil || withoutSpaces(got) != withoutSpaces(match[2]) {
			t.Fatalf("%s is %q, %v", match[0], got, err)
		}
	}
}

func withoutSpaces(s string) string { return strings.Join(strings.Fields(s), "") }

// Linux under qemu would not notice R18, which only macOS and Windows use.
func TestReservedRegistersAreLeftAlone(t *testing.T) {
	if found := regexp.MustCompile(`.*\b([Rxw](18|2[7-9]|3[01])|g|LR|R18_PLATFORM)\b.*`).FindString(generated(t)); found != "" {
		t.Errorf("the assembly has %s", found)
	}
}
