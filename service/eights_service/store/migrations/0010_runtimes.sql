-- By language, why a worker that has a sandbox can't run that language's uploads.
ALTER TABLE workers ADD COLUMN language_problems jsonb NOT NULL DEFAULT '{}';
