// The MPI calls that the package makes. MPI's constants and handle types differ
// between implementations, so they stay on this side. Everything is static, so
// that it can share a binary with other bindings, and results come back by
// value, so that Go need not allocate for them.

#include <dlfcn.h>
#include <mpi.h>
#include <sched.h>
#include <stdint.h>

// A handle is a communicator, request or message: an int or a pointer.
typedef intptr_t handle;

typedef struct {
	int err;
	handle value;
} result;

#define COMM(h) ((MPI_Comm)(h))

static inline const char *implementation(void) {
#define TEXT(x) #x
#define VERSION(a, b, c) TEXT(a) "." TEXT(b) "." TEXT(c)
#ifdef OPEN_MPI
	return "Open MPI " VERSION(OMPI_MAJOR_VERSION, OMPI_MINOR_VERSION, OMPI_RELEASE_VERSION);
#else
	return "MPICH " MPICH_VERSION;
#endif
}

static inline handle world(void) { return (handle)MPI_COMM_WORLD; }

static inline int initialized(void) {
	int flag;
	MPI_Initialized(&flag);
	return flag;
}

static inline int finalized(void) {
	int flag;
	MPI_Finalized(&flag);
	return flag;
}

static inline int initialize(void) {
	int level;
	return MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level);
}

static inline int thread_support(void) {
	int level;
	MPI_Query_thread(&level);
	return level;
}

static inline int on_main_thread(void) {
	int flag;
	MPI_Is_thread_main(&flag);
	return flag;
}

static inline void abort_job(void) { MPI_Abort(MPI_COMM_WORLD, 1); }

static inline int return_errors(handle comm) {
	return MPI_Comm_set_errhandler(COMM(comm), MPI_ERRORS_RETURN);
}

static inline int comm_rank(handle comm) {
	int rank;
	MPI_Comm_rank(COMM(comm), &rank);
	return rank;
}

static inline int comm_size(handle comm) {
	int size;
	MPI_Comm_size(COMM(comm), &size);
	return size;
}

static inline int max_tag(void) {
	int *bound, found;
	MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &bound, &found);
	return found ? *bound : 32767;
}

// from_fortran fails unless its argument stands for an intracommunicator. MPI
// reports a bad handle to the world or to the self, by version, and would abort.
static inline result from_fortran(MPI_Fint fortran) {
	MPI_Comm comm = MPI_Comm_f2c(fortran), reporters[] = {MPI_COMM_WORLD, MPI_COMM_SELF};
	if (!comm || comm == MPI_COMM_NULL) {
		return (result){MPI_ERR_COMM};
	}
	MPI_Errhandler handlers[2];
	for (int i = 0; i < 2; i++) {
		MPI_Comm_get_errhandler(reporters[i], &handlers[i]);
		MPI_Comm_set_errhandler(reporters[i], MPI_ERRORS_RETURN);
	}
	int inter = 0, err = MPI_Comm_test_inter(comm, &inter);
	for (int i = 0; i < 2; i++) {
		MPI_Comm_set_errhandler(reporters[i], handlers[i]);
		MPI_Errhandler_free(&handlers[i]);
	}
	return (result){err || inter ? MPI_ERR_COMM : MPI_SUCCESS, (handle)comm};
}

static inline result comm_dup(handle original) {
	MPI_Comm comm;
	MPI_Request request;
	int done = 0, err = MPI_Comm_idup(COMM(original), &comm, &request);
	while (!err && !(err = MPI_Test(&request, &done, MPI_STATUS_IGNORE)) && !done) {
		sched_yield();
	}
	return (result){err, err ? 0 : (handle)comm};
}

// In Open MPI this tag meets the program's messages on the world, so it is an
// unlikely one: the greatest prime that every MPI allows.
enum { create_group_tag = 32749 };

// comm_of returns a communicator of the given ranks of the world, which all call it.
static inline result comm_of(const int32_t *ranks, int n) {
	MPI_Group all, some;
	MPI_Comm comm = MPI_COMM_NULL;
	MPI_Comm_group(MPI_COMM_WORLD, &all);
	int err = MPI_Group_incl(all, n, ranks, &some);
	if (!err) {
		err = MPI_Comm_create_group(MPI_COMM_WORLD, some, create_group_tag, &comm);
		MPI_Group_free(&some);
	}
	MPI_Group_free(&all);
	return (result){err, (handle)comm};
}

static inline int comm_free(handle comm) {
	MPI_Comm c = COMM(comm);
	return MPI_Comm_free(&c);
}

// MPICH refuses null buffers, and two buffers with one address, even if empty.
static char no_input, no_output;
#define IN(buf) ((buf) ? (buf) : &no_input)
#define OUT(buf) ((buf) ? (buf) : &no_output)

// STARTED makes a call that stores a handle in the variable request.
#define STARTED(call)                       \
	MPI_Request request = MPI_REQUEST_NULL; \
	int err = (call);                       \
	return (result){err, (handle)request}

static inline result start_send(handle comm, int dst, int tag, char *buf, int n) {
	STARTED(MPI_Isend(IN(buf), n, MPI_BYTE, dst, tag, COMM(comm), &request));
}

static inline result start_recv(handle message, char *buf, int n) {
	MPI_Message m = (MPI_Message)message;
	STARTED(MPI_Imrecv(OUT(buf), n, MPI_BYTE, &m, &request));
}

static inline result start_barrier(handle comm) { STARTED(MPI_Ibarrier(COMM(comm), &request)); }

static inline result start_bcast(handle comm, int root, char *buf, int n) {
	STARTED(MPI_Ibcast(OUT(buf), n, MPI_BYTE, root, COMM(comm), &request));
}

static inline result start_alltoall(handle comm, char *send, char *recv, int each) {
	STARTED(MPI_Ialltoall(IN(send), each, MPI_BYTE, OUT(recv), each, MPI_BYTE, COMM(comm), &request));
}

static inline result start_sum_and_scatter(handle comm, char *send, char *recv, int each) {
	STARTED(MPI_Ireduce_scatter_block(send, recv, each, MPI_INT64_T, MPI_SUM, COMM(comm), &request));
}

// An event is what poll saw: the end of its request, or a message, or neither.
typedef struct {
	int err, finished, arrived;
	int src, tag, bytes;
	handle message;
} event;

static inline event take(handle comm, int tag, char *buf, int n) {
	event e = {0};
	MPI_Message message;
	MPI_Status status;
	e.err = MPI_Improbe(MPI_ANY_SOURCE, tag, COMM(comm), &e.arrived, &message, &status);
	if (!e.err && e.arrived) {
		e.src = status.MPI_SOURCE;
		e.err = MPI_Mrecv(OUT(buf), n, MPI_BYTE, &message, MPI_STATUS_IGNORE);
	}
	return e;
}

// poll_events looks, up to tries times, for a new message and, if has_request is
// set, for the end of request. It yields between tries, unlike MPI's own waits,
// which starve the rank that they wait for when ranks outnumber cores.
static inline event poll_events(handle comm, int has_request, handle request, int tries) {
	event e = {0};
	for (;;) {
		if (has_request) {
			MPI_Request r = (MPI_Request)request;
			e.err = MPI_Test(&r, &e.finished, MPI_STATUS_IGNORE);
			if (e.err || e.finished) {
				return e;
			}
		}
		MPI_Message message;
		MPI_Status status;
		e.err = MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, COMM(comm), &e.arrived, &message, &status);
		if (!e.err && e.arrived) {
			e.src = status.MPI_SOURCE;
			e.tag = status.MPI_TAG;
			e.message = (handle)message;
			e.err = MPI_Get_count(&status, MPI_BYTE, &e.bytes);
		}
		if (e.err || e.arrived || --tries == 0) {
			return e;
		}
		sched_yield();
	}
}

static inline int ucx_loaded(void) {
	void *program = dlopen(NULL, RTLD_LAZY);
	int found = dlsym(program, "ucs_global_opts") != NULL;
	dlclose(program);
	return found;
}
