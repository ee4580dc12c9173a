//! The trail of each session, by which commits and files are traced back to it.

use ctx_digest::trail::{Tracer, Trail};
use ctx_transcript::reader::Reader;
use ctx_transcript::{Result, Source};
use rayon::prelude::*;

use crate::catalog::database::Kind;
use crate::catalog::{Catalog, key};

/// This many trails are in memory at once.
const BATCH: usize = 32;

fn trace(source: &Source) -> Result<Trail> {
    let mut tracer = Tracer::new(&crate::catalog::folder_of(source));
    let mut reader = Reader::new(source)?;
    while reader.advance(u64::MAX, &mut |step| tracer.add(step))? {}
    reader.finish(&mut |step| tracer.add(step));
    Ok(tracer.finish())
}

impl Catalog {
    /// Hands `each` the place and the trail of every one of `sources`, which are identified. Only
    /// those that have changed are read.
    pub fn trails(&self, sources: &[Source], mut each: impl FnMut(usize, Result<&Trail>)) {
        for (number, batch) in sources.chunks(BATCH).enumerate() {
            let keys: Vec<_> = batch.iter().map(|it| key(it).into_owned()).collect();
            let known = self.database().read::<(u64, Trail)>(Kind::Trail, &keys);
            let mut unknown = Vec::new();
            for (place, (source, known)) in (number * BATCH..).zip(batch.iter().zip(known)) {
                match known.filter(|(stamp, _)| *stamp == source.stamp()) {
                    Some((_, trail)) => each(place, Ok(&trail)),
                    None => unknown.push(place),
                }
            }
            if !unknown.is_empty() {
                self.trace_and_store(sources, &unknown, &mut each);
            }
        }
    }

    fn trace_and_store(
        &self,
        sources: &[Source],
        places: &[usize],
        each: &mut impl FnMut(usize, Result<&Trail>),
    ) {
        let stamped = |place: &usize| (sources[*place].stamp(), trace(&sources[*place]));
        let traced: Vec<_> = places.par_iter().map(stamped).collect();
        let mut new = Vec::new();
        for (place, (stamp, trail)) in places.iter().zip(traced) {
            match trail {
                Ok(trail) => {
                    each(*place, Ok(&trail));
                    let source = &sources[*place];
                    new.push((
                        key(source).into_owned(),
                        crate::catalog::folder_of(source),
                        (stamp, trail),
                    ));
                }
                Err(error) => each(*place, Err(error)),
            }
        }
        self.database().write_trails(&new);
    }
}
