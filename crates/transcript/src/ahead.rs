//! Reads on another thread. Copying a transcript out of the kernel takes half as long as decoding it.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver, Sender};

const BLOCK: usize = 256 << 10;
const BLOCKS: usize = 4;

pub(crate) struct Ahead {
    /// Each block with how much of it was filled.
    filled: Receiver<io::Result<(Vec<u8>, usize)>>,
    spent: Sender<Vec<u8>>,
    block: Vec<u8>,
    unread: std::ops::Range<usize>,
}

impl Ahead {
    /// The thread ends with the input, or when this is dropped.
    pub(crate) fn new(mut input: impl Read + Send + 'static) -> io::Result<Self> {
        let ((deliver, filled), (spent, returned)) = (mpsc::channel(), mpsc::channel());
        std::thread::Builder::new().spawn(move || {
            for mut block in std::iter::repeat_n(Vec::new(), BLOCKS - 1).chain(returned) {
                if block.is_empty() {
                    block = vec![0; BLOCK];
                }
                let read = input.read(&mut block);
                let is_last = !matches!(read, Ok(1..));
                if deliver.send(read.map(|length| (block, length))).is_err() || is_last {
                    break;
                }
            }
        })?;
        Ok(Self {
            filled,
            spent,
            block: Vec::new(),
            unread: 0..0,
        })
    }
}

impl BufRead for Ahead {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.unread.is_empty()
            && let Ok(read) = self.filled.recv()
        {
            let (block, length) = read?;
            // After the last block, nobody takes it back.
            let _ = self.spent.send(std::mem::replace(&mut self.block, block));
            self.unread = 0..length;
        }
        Ok(&self.block[self.unread.clone()])
    }

    fn consume(&mut self, amount: usize) {
        self.unread.start += amount;
    }
}

impl Read for Ahead {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_the_same_bytes() {
        let bytes: Vec<_> = (0..BLOCK * 9 + 7).map(|n| (n % 251) as u8).collect();
        let mut read = Vec::new();
        Ahead::new(io::Cursor::new(bytes.clone()))
            .unwrap()
            .read_to_end(&mut read)
            .unwrap();
        assert!(read == bytes);
    }
}
