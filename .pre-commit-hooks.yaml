- id: ogre-script-check
  name: ogre-script check
  description: Checks the changed OGRE scripts and meshes within their project.
  entry: ogre-script check
  language: system
  files: \.(program|material|particle|compositor|os|fontdef|overlay|mesh)$
  require_serial: true
- id: ogre-script-fmt
  name: ogre-script fmt
  description: Formats the changed OGRE scripts.
  entry: ogre-script fmt
  language: system
  files: \.(program|material|particle|compositor|os|fontdef|overlay)$
