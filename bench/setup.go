package bench

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// A Setup is what some of the ranks of a distributed run had in common. The slowest
// rank sets the time of a round, so one odd setup can explain a whole report.
type Setup struct {
	Ranks   []int        `json:"ranks"` // ascending
	CPU     profiles.CPU `json:"cpu"`
	ISA     string       `json:"isa"`
	Profile string       `json:"profile"`
	Kernels []string     `json:"kernels,omitempty"` // that they choose for the local sorts of the rows
}

func ownSetup() Setup {
	s := Setup{CPU: profiles.Host(), ISA: engine.Here().Target.Name}
	s.Profile = profiles.Find(s.CPU, s.ISA).Source
	return s
}

// A member is one rank's setup, and the kernel that it chooses for each job.
type member struct {
	Setup      Setup
	JobKernels []string
}

// gatherMembers returns all ranks' members on the root.
func gatherMembers(c *comm.Comm, jobs []job) ([]member, error) {
	own := member{Setup: ownSetup()}
	for _, j := range jobs {
		kernel := j.kernel()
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

// kernel returns what the caller chooses for the local sort of a distributed job, if it has one.
func (j job) kernel() string {
	if j.algorithm != exact && j.algorithm != classic && !j.carries() {
		return ""
	}
	_, length := j.share(root)
	return byType[j.keyType].explain(int(length), j.carries()).Kernel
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
