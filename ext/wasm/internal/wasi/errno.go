package wasi

import (
	"errors"
	"slices"
	"syscall"

	"github.com/subpy/subpy/ceval"
	"github.com/subpy/subpy/internal/engine/object"
)

// errnos are the system's error numbers, each at the index that WASI gives it.
var errnos = [...]syscall.Errno{
	0,
	syscall.E2BIG, syscall.EACCES, syscall.EADDRINUSE, syscall.EADDRNOTAVAIL, syscall.EAFNOSUPPORT, syscall.EAGAIN,
	syscall.EALREADY, syscall.EBADF, syscall.EBADMSG, syscall.EBUSY, syscall.ECANCELED, syscall.ECHILD,
	syscall.ECONNABORTED, syscall.ECONNREFUSED, syscall.ECONNRESET, syscall.EDEADLK, syscall.EDESTADDRREQ, syscall.EDOM,
	syscall.EDQUOT, syscall.EEXIST, syscall.EFAULT, syscall.EFBIG, syscall.EHOSTUNREACH, syscall.EIDRM,
	syscall.EILSEQ, syscall.EINPROGRESS, syscall.EINTR, syscall.EINVAL, syscall.EIO, syscall.EISCONN,
	syscall.EISDIR, syscall.ELOOP, syscall.EMFILE, syscall.EMLINK, syscall.EMSGSIZE, syscall.EMULTIHOP,
	syscall.ENAMETOOLONG, syscall.ENETDOWN, syscall.ENETRESET, syscall.ENETUNREACH, syscall.ENFILE, syscall.ENOBUFS,
	syscall.ENODEV, syscall.ENOENT, syscall.ENOEXEC, syscall.ENOLCK, syscall.ENOLINK, syscall.ENOMEM,
	syscall.ENOMSG, syscall.ENOPROTOOPT, syscall.ENOSPC, syscall.ENOSYS, syscall.ENOTCONN, syscall.ENOTDIR,
	syscall.ENOTEMPTY, syscall.ENOTRECOVERABLE, syscall.ENOTSOCK, syscall.ENOTSUP, syscall.ENOTTY, syscall.ENXIO,
	syscall.EOVERFLOW, syscall.EOWNERDEAD, syscall.EPERM, syscall.EPIPE, syscall.EPROTO, syscall.EPROTONOSUPPORT,
	syscall.EPROTOTYPE, syscall.ERANGE, syscall.EROFS, syscall.ESPIPE, syscall.ESRCH, syscall.ESTALE,
	syscall.ETIMEDOUT, syscall.ETXTBSY, syscall.EXDEV,
	errNotCapable,
}

// errNotCapable is the error of a descriptor that has given up a right. No system has a number for it.
const errNotCapable = syscall.Errno(1 << 16)

// answer splits an error into the number that the guest gets, or the failure that unwinds it.
func answer(err error) (uint32, error) {
	if err == nil {
		return 0, nil
	}
	number, ok := errors.AsType[syscall.Errno](err)
	_, isException := err.(interface{ Value() object.Value }) // such as a signal handler's OSError
	_, isStop := errors.AsType[*ceval.StopError](err)
	if !ok || isException || isStop {
		return 0, err
	}
	if number == syscall.EOPNOTSUPP { // some systems tell the two apart
		number = syscall.ENOTSUP
	}
	if !slices.Contains(errnos[1:], number) {
		number = syscall.EIO
	}
	return uint32(slices.Index(errnos[:], number)), nil
}
