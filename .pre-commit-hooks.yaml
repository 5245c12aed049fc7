- id: ogre-script-check
  name: ogre-script check
  description: Checks the whole project, since a change to one file can break any other.
  entry: ogre-script check .
  language: system
  pass_filenames: false
  always_run: true
- id: ogre-script-fmt
  name: ogre-script fmt
  description: Formats the changed OGRE scripts.
  entry: ogre-script fmt
  language: system
  files: \.(program|material|particle|compositor|os|fontdef|overlay)$
