use super::{Check, Lint, Subject};
use crate::base::data::Name;
use crate::lint::diagnostic::{Help, Severity};
use crate::model::absolute_name;
use crate::model::salt::storage::class_lists;
use crate::resolve::cluster_of;

pub const LINT: Lint = Lint {
    id: "foreign-cluster-class",
    severity: Severity::Warning,
    summary: "An include of another cluster's class",
    explanation: "This is usually left over from copying a cluster, and gives the copy the other's addresses and \
                  secrets. Single files such as `cluster.overrides`, and folders with `common`, `shared`, `default` or \
                  `global` in their name, belong to all clusters.",
    bad: &[
        ("classes/cluster/blue/web.yml", "classes:\n- cluster.green\n"),
        ("classes/cluster/green/init.yml", "parameters: {}\n"),
    ],
    good: &[
        ("classes/cluster/blue/web.yml", "classes:\n- cluster.blue\n"),
        ("classes/cluster/blue/init.yml", "parameters: {}\n"),
    ],
    check: Check::File(check),
};

fn check(subject: &mut Subject<'_>) {
    let (model, file) = (&subject.hierarchy.model, subject.file);
    let folder = |cluster: &str, path: &str| path.contains(&format!("cluster/{cluster}/"));
    let Some(own) = cluster_of(file.name.as_str())
        .filter(|own| file.is_class() && folder(own, file.path().as_str()))
    else {
        return;
    };
    for item in class_lists(subject.document).into_iter().flat_map(|list| list.items) {
        let name = absolute_name(item.as_str().unwrap_or(""), file.name);
        let Some(other) = cluster_of(name.as_str()).filter(|other| *other != own) else { continue };
        let shared =
            ["common", "shared", "default", "global"].iter().any(|word| other.contains(word));
        if !shared
            && model
                .class(name)
                .is_some_and(|class| folder(other, model[model.file_of(class)].path().as_str()))
        {
            let mut finding = LINT.finding(
                subject.at(item.span),
                format!("a class of cluster `{own}` includes `{name}`"),
            );
            let twin =
                name.as_str().replacen(&format!("cluster.{other}"), &format!("cluster.{own}"), 1);
            finding.help = model
                .class(Name::new(&twin))
                .filter(|class| *class != subject.id)
                .map(|_| Help::DidYouMean(twin));
            subject.found.push(finding);
        }
    }
}
