package bench

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/bench/internal/harness"
	"github.com/lanesort/lanesort/comm"
)

// A member is one rank's setup, and the kernel that it chooses for each job.
type member struct {
	Setup      Setup
	JobKernels []string
}

// gatherMembers returns all ranks' members on the root.
func gatherMembers(c *comm.Comm, jobs []job) ([]member, error) {
	own := member{Setup: harness.OwnSetup()}
	for _, j := range jobs {
		kernel := localKernel(j)
		own.JobKernels = append(own.JobKernels, kernel)
		if kernel != "" {
			own.Setup.Kernels = append(own.Setup.Kernels, kernel)
		}
	}
	own.Setup.Kernels = distinct(own.Setup.Kernels)
	data, err := json.Marshal(own)
	if err != nil {
		return nil, err
	}
	data, lengths, err := comm.Gatherv(c, root, data, nil)
	if err != nil {
		return nil, err
	}
	members := make([]member, len(lengths))
	for rank, length := range lengths {
		if err := json.Unmarshal(data[:length], &members[rank]); err != nil {
			return nil, err
		}
		data = data[length:]
	}
	return members, nil
}

// localKernel returns what the caller chooses for the local sort of a distributed job, if it has one.
func localKernel(j job) string {
	if j.Algorithm != exact && j.Algorithm != classic && !j.Carries() {
		return ""
	}
	_, length := j.Share(root)
	return byType[j.Type].explain(int(length), j.Carries()).Kernel
}

// kernelsOf returns the root's kernel for a job, and those of all the team if they differ.
func kernelsOf(team []member, job int) (first string, all []string) {
	for _, m := range team {
		if !slices.Contains(all, m.JobKernels[job]) {
			all = append(all, m.JobKernels[job])
		}
	}
	if len(all) == 1 {
		return all[0], nil
	}
	return all[0], all
}

// distinctSetups returns each setup once, in order of its first rank.
func distinctSetups(members []member) (setups []Setup) {
	index := map[string]int{}
	for rank, m := range members {
		key := fmt.Sprintf("%#v", m.Setup) // it holds slices
		if _, seen := index[key]; !seen {
			index[key] = len(setups)
			setups = append(setups, m.Setup)
		}
		s := &setups[index[key]]
		s.Ranks = append(s.Ranks, rank)
	}
	return setups
}
