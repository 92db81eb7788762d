package atomicfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// aclFor returns an ACL in the kernel's form, under which the owner and one other user
// may read and write, and the group may not.
func aclFor(t *testing.T, user uint32) []byte {
	const version, owner, named, group, mask, others, noID = 2, 0x01, 0x02, 0x04, 0x10, 0x20, 0xffffffff
	acl, err := binary.Append(binary.LittleEndian.AppendUint32(nil, version), binary.LittleEndian, []struct {
		Tag, Permissions uint16
		ID               uint32
	}{{owner, 6, noID}, {named, 6, user}, {group, 0, noID}, {mask, 6, noID}, {others, 0, noID}})
	check(t, err)
	return acl
}

func TestACLIsKeptAndNoneIsGained(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("out", nil, 0o640))
	if err := unix.Setxattr(".", "system.posix_acl_default", aclFor(t, 1), 0); err != nil {
		t.Skipf("needs a file system with ACLs: %v", err)
	}
	got := make([]byte, maxAttribute)
	check(t, draft(t, "").Commit())
	if _, err := unix.Getxattr("out", aclAttribute, got); !errors.Is(err, unix.ENODATA) {
		t.Errorf("a file without an ACL got that of its folder (%v)", err)
	}

	check(t, unix.Setxattr("out", aclAttribute, aclFor(t, 2), 0))
	check(t, draft(t, "").Commit())
	if n, err := unix.Getxattr("out", aclAttribute, got); err != nil || !bytes.Equal(got[:n], aclFor(t, 2)) {
		t.Errorf("the ACL was not kept (%v)", err)
	}
}

func TestJoinedFiles(t *testing.T) {
	for _, anyHost := range []bool{false, true} {
		t.Chdir(t.TempDir())
		f, err := Create("out")
		check(t, err)
		defer f.Discard()
		invitation, err := f.Invite(anyHost)
		check(t, err)
		if _, err := Join(invitation, t.TempDir()+"/out"); err == nil && invitation.Identity != "" {
			t.Error("a process with another output could join")
		}
		joined, err := Join(invitation, "out")
		check(t, err)
		_, err = joined.WriteString("theirs")
		check(t, errors.Join(err, joined.Close(), f.Close(), f.Commit()))
		joined.Discard()
		wantContent(t, "out", "theirs")
		wantOnlyOut(t)
	}
}
