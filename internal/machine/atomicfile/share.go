package atomicfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// An Invitation lets other processes write parts of a File. Only its creator may Commit.
type Invitation struct {
	Path string // of the temporary file, or of the creator's descriptor of it
	// Identity is empty if the file has a name. Otherwise it tells whether Path leads to
	// the file, which it does only on the creator's host.
	Identity string
}

// Invite returns an invitation that processes on this host can accept. With anyHost, it
// gives the file a name instead, which is left behind if all writers are killed.
func (f *File) Invite(anyHost bool) (Invitation, error) {
	pending.Lock()
	defer pending.Unlock()
	if anyHost || f.temporary != "" {
		err := f.name()
		return Invitation{Path: f.temporary}, err
	}
	path, errPath := publicPath(f.File)
	identity, errIdentity := identify(descriptorPath(f.File), f.target)
	return Invitation{path, identity}, errors.Join(errPath, errIdentity)
}

// Join opens another process's replacement of path. Discard removes it, if it has a name.
func Join(invitation Invitation, path string) (_ *File, err error) {
	f := new(File)
	f.old, _ = os.Stat(path)
	if invitation.Identity == "" {
		err = f.open(invitation.Path, 0, 0)
	} else if err = invitation.check(path); err == nil {
		f.File, err = os.OpenFile(invitation.Path, os.O_WRONLY, 0)
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

func (i Invitation) check(path string) error {
	target, err := followLinks(path)
	if err != nil {
		return err
	}
	if identity, err := identify(i.Path, target); err != nil || identity != i.Identity {
		return errors.New("the file is out of this process's reach")
	}
	return nil
}

// identify describes a file and the folder of its target, as no other host would.
func identify(path, target string) (string, error) {
	host, errHost := os.Hostname()
	file, errFile := fileID(path)
	folder, errFolder := fileID(filepath.Dir(target))
	return fmt.Sprintln(host, file, folder), errors.Join(errHost, errFile, errFolder)
}
