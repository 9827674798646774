package rest

import (
	"runtime"

	"pepsi/internal/cli"
	"pepsi/internal/list"
)

func getVersions(r *request) (reply, error) {
	return object(struct {
		Program  string `json:"mailman_version"`
		Language string `json:"python_version"`
		API      string `json:"api_version"`
		Link     string `json:"self_link"`
	}{"Pepsi " + cli.Version, runtime.Version(), r.version, r.link("system", "versions")})
}

func getChains(*request) (reply, error) { return object(map[string][]string{"chains": list.Chains}) }

func getPipelines(*request) (reply, error) {
	return object(map[string][]string{"pipelines": list.Pipelines})
}
