//! What a session is called.

use ctx_step::IMAGE_ONLY;
use ctx_text::Clean;
use serde::{Deserialize, Serialize};

use crate::{Mark, Said};

const MAX_NAME: usize = 120;

/// The names that a session has been given, and the request that stands in for them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Names {
    users: Option<Clean>,
    hosts: Option<Clean>,
    /// The first request that says what the work is, which "commit" and "yes" do not.
    subject: Option<Said>,
}

impl Names {
    pub(crate) fn entitle(&mut self, text: &str, is_users: bool) {
        let title = Some(Clean::new(text).brief(MAX_NAME));
        if is_users {
            self.users = title;
        } else {
            self.hosts = title;
        }
    }

    pub(crate) fn request(&mut self, request: &Said) {
        let text = &request.text;
        if self.subject.is_none()
            && text.as_str() != IMAGE_ONLY
            && ctx_intent::asks_for_a_change(text)
            && !ctx_intent::key_terms(text).is_empty()
        {
            self.subject = Some(Said {
                text: text.brief(MAX_NAME),
                mark: request.mark,
            });
        }
    }

    /// A request that only brings a plan is worded by the host, and the plan's title says more.
    pub(crate) fn plan(&mut self, title: Option<&Clean>, mark: Mark) {
        if let (Some(subject), Some(title)) = (&mut self.subject, title)
            && subject.mark.order + 1 == mark.order
        {
            subject.text = title.brief(MAX_NAME);
        }
    }

    /// Keeps only the subject, for a session that takes this one's work up.
    pub(crate) fn hand_on(&mut self) {
        self.users = None;
        self.hosts = None;
    }
}

impl crate::Digest {
    /// The user's name for the session, else the host's.
    pub fn title(&self) -> Option<&Clean> {
        self.names.users.as_ref().or(self.names.hosts.as_ref())
    }

    /// What lists call the session, on one line: its title, else its first real request, else
    /// whatever it was asked. It is empty if it has had no request.
    pub fn name(&self) -> Clean {
        let requests = [&self.names.subject, &self.opening, &self.turn.request];
        let request = requests.into_iter().flatten().next();
        let name = self.title().or(request.map(|it| &it.text));
        name.map(|it| it.brief(MAX_NAME)).unwrap_or_default()
    }
}
