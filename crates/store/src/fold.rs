//! Writes a handover and folds the waiting closeouts into it.
//!
//! The handover is the commit point. It is written first and lists each closeout by digest, so a writer that dies
//! afterwards leaves closeouts that the next one can tell were folded and only has to move.

use crate::closeout::{ARCHIVE, Closeout, SUFFIX, WAITING};
use crate::handover::{self, Draft, Provenance, Texts};
use crate::kb::passes::Begun;
use crate::{Backlog, Origin, Problem, Store, Writer, names};

/// Which closeouts a handover folds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fold {
    /// None: the handover is a checkpoint.
    Nothing,
    /// Those that no handover has listed or passed over yet.
    #[default]
    Unfolded,
    /// Stranded ones too.
    All,
}

/// A handover, and what writing it does.
#[derive(Debug)]
pub struct Plan {
    /// The file name in `handovers/`.
    pub name: String,
    /// The whole Markdown file, as it will be written.
    pub text: String,
    /// `unfolded` is what this handover folds.
    pub backlog: Backlog,
    /// Files among the recent handovers that could not be read.
    pub unreadable: Vec<Problem>,
    /// Passes with no closeout. The handover names them among its open questions, and so takes them over.
    pub open_passes: Vec<Begun>,
}

impl Store {
    /// Works out a handover without writing it. `texts` come from [`Texts::checked`].
    pub fn plan_handover(
        &self,
        texts: &Texts,
        origin: &Origin,
        fold: Fold,
        provenance: &Provenance,
    ) -> Result<Plan, Problem> {
        let history = self.history()?;
        let mut backlog = if fold == Fold::Nothing {
            Backlog::default()
        } else {
            Backlog::read(&history, origin.at)?
        };
        if fold == Fold::All {
            backlog.unfolded.append(&mut backlog.stranded);
            backlog.unfolded.sort_by_key(|closeout| closeout.written.at);
        }
        let same_second = history
            .since(origin.at)
            .into_iter()
            .filter(|handover| handover.at == origin.at);
        let mut open_passes = self.open_passes().unwrap_or_default();
        open_passes.retain(|pass| fold != Fold::Nothing && pass.branch == origin.branch);
        let left = open_passes
            .iter()
            .map(|pass| pass.describe(&format!("at {}", pass.at)));
        let questions: Vec<_> = [texts.open_questions.clone()]
            .into_iter()
            .chain(left)
            .filter(|text| !text.is_empty())
            .collect();
        let draft = Draft {
            texts: &Texts {
                open_questions: questions.join("\n\n"),
                ..texts.clone()
            },
            origin,
            provenance,
            sequence: same_second
                .map(|handover| handover.sequence)
                .max()
                .unwrap_or(0)
                .saturating_add(1),
            fold: fold != Fold::Nothing,
            folded: &backlog.unfolded,
            skipped: backlog.malformed.iter().map(Problem::file_name).collect(),
        };
        let slug = Some(names::slug(&texts.title)).filter(|slug| !slug.is_empty());
        let name = format!(
            "{}-{}.md",
            names::stamp(origin.at),
            slug.as_deref().unwrap_or("handover")
        );
        Ok(Plan {
            name: names::free(self, handover::FOLDER, &name, ".md"),
            text: draft.render(),
            backlog,
            unreadable: history.problems(),
            open_passes,
        })
    }
}

impl Writer<'_> {
    /// Writes the handover of a plan that was made under this lock. [`Writer::archive`] completes the fold.
    pub fn write_handover(&self, plan: &Plan) -> Result<(), Problem> {
        let name = format!("{}/{}", handover::FOLDER, plan.name);
        handover::Handover::parse(&plan.name, &plan.text)
            .map_err(|fault| self.would_be_unreadable(&name, &fault))?;
        self.create(&name, &plan.text)?;
        self.forget_passes(&plan.open_passes)
    }

    /// Moves `folded` and the closeouts of interrupted folds to the archive, then removes the copies of what the
    /// archive now holds. Returns the names of those copies.
    pub fn archive(&self, backlog: &Backlog, folded: &[Closeout]) -> Result<Vec<String>, Problem> {
        let mut archived = backlog.archived.clone();
        for closeout in backlog.interrupted.iter().chain(folded) {
            self.move_into(
                &format!("{WAITING}/{}", closeout.name),
                ARCHIVE,
                &closeout.name,
                SUFFIX,
            )?;
            archived.insert(closeout.digest);
        }
        if archived.len() > backlog.archived.len() {
            self.sync(ARCHIVE)?;
            self.keep_folder(WAITING)?;
        }
        let copies = backlog
            .copies
            .iter()
            .filter(|copy| archived.contains(&copy.digest));
        copies
            .map(|copy| {
                self.remove(&format!("{WAITING}/{}", copy.name))
                    .map(|()| copy.name.clone())
            })
            .collect()
    }
}
