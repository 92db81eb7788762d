package columns

import (
	"github.com/lanesort/lanesort/internal/sorting/team"
)

func (s *sorter) teamSize(rows int) int {
	if s.threads < 2 {
		return 1
	}
	return team.Size(s.threads, rows, s.plan.ParallelMinKeys(rows))
}

func (s *sorter) fillTogether(words []uint64, rows []int, how reading, threads int) {
	team.Run(threads, func(thread int) {
		h := s.helper()
		from, to := team.Share(len(rows), thread, threads)
		h.fill(words[from:to], rows[from:to], how)
		h.release()
	})
}

// tasksEach for a thread even out runs whose rows take unlike times.
const tasksEach = 8

// refineTogether is refineTies of all of r. A run too long for one task waits until the
// tasks are done, and then has all the threads.
func (s *sorter) refineTogether(r run, read round, threads int) (left run) {
	tasks := threads * tasksEach
	starts := make([]int, tasks+1)
	starts[0] = r.from
	for task := range tasks {
		_, end := team.Share(r.size(), task, tasks)
		starts[task+1] = runEnd(s.words[:r.to], r.from+max(end, 1)-1)
	}

	// Only the last run of a task can be longer than its share.
	long := make([]run, tasks)
	team.RunTasks(threads, tasks, func(_, task int) {
		h := s.helper()
		long[task] = h.refineTies(starts[task], starts[task+1], read, r.size()/tasks+1)
		h.release()
	})
	for _, tie := range long {
		if tie.size() > r.size()/2 {
			left = tie
		} else {
			s.refine(tie)
		}
	}
	return left
}
