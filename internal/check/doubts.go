package check

import (
	"slices"

	"pepsi/internal/config"
	"pepsi/internal/stage"
	"pepsi/internal/stage/bounce"
	"pepsi/internal/stage/lists"
)

// doubts returns what is allowed, but seldom meant.
func doubts(p *stage.Pipeline) (warnings []config.Fault) {
	reached := reach(Entries(p), anyKind...)
	if len(reached) == 0 {
		warnings = append(warnings, p.Section("pepsi").Remark("", "there is no [stage-NAME] section, so no mail will move; pepsi.conf(5) has examples"))
	}
	hasLists := slices.ContainsFunc(reached, func(s *stage.Section) bool { return s.Program == lists.Program })
	for _, s := range p.Stages() {
		if !slices.Contains(reached, s) {
			warnings = append(warnings, s.Remark("", "no mail reaches this stage; name it in another, or remove it"))
		}
		for _, link := range s.Links {
			target := p.Stage(link.Target)
			misses := func(program *stage.Program, result string) {
				if target != nil && !leadsTo(target, program) && !leadsTo(target, nil) {
					warnings = append(warnings, s.Remark(link.Key, "the stage "+target.Name+" does not lead to "+program.Name+", so "+result))
				}
			}
			switch {
			case s.Program == bounce.Program && hasLists:
				misses(lists.Program, "no list learns of a copy that was refused")
			case s.Program != bounce.Program && link.Kind == stage.Report:
				misses(bounce.Program, "no sender is told of a failure")
			}
		}
	}
	if len(p.Ingress.ListDomains) > 0 && !hasLists {
		warnings = append(warnings, p.Section("pepsi-ingress").Remark("LIST_DOMAINS", "no mail reaches a stage that runs "+lists.Program.Name+", so no post reaches its list"))
	}
	return warnings
}
