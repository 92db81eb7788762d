package atomicfile

import "golang.org/x/sys/windows"

// Windows cannot remove a file that is open.
const deleteOnClose = windows.O_FILE_FLAG_DELETE_ON_CLOSE
