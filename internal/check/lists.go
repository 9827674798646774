package check

import (
	"pepsi/internal/stage"
	"pepsi/internal/stage/listdeliver"
	"pepsi/internal/stage/listpost"
)

func checkLists(p *stage.Pipeline) {
	deliver := listdeliver.Program
	for _, s := range p.Stages() {
		for _, link := range s.Links {
			switch target := p.Stage(link.Target); {
			case target == nil:
			case link.Key == listpost.DeliveryKey && target.Program != deliver:
				s.Faultf(link.Key, "the stage %s runs %s; name one that runs %s", target.Name, target.Command, deliver.Name)
			case link.Key == listpost.ResponseKey && leadsTo(target, deliver):
				s.Faultf(link.Key, "the stage %s runs or leads to %s, which fails anything but a member's copy; name the stage that comes after it",
					target.Name, deliver.Name)
			}
		}
	}
}
